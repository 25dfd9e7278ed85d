"""A language model's replies, kept so that no question is paid for twice, and what each day has spent."""

from datetime import UTC, date, datetime

from sqlalchemy import select, update

from parcferme.store.ledger.tables import llm_replies, llm_spending
from parcferme.store.store import Store


def cached_reply(store: Store, question: str) -> str | None:
    return store.database.scalar(select(llm_replies.c.reply).where(llm_replies.c.question == question))


def keep_reply(store: Store, question: str, reply: str) -> None:
    row = {"question": question, "reply": reply, "received_at": datetime.now(UTC)}
    store.database.write(store.database.insert_new(llm_replies), row)


def spend(store: Store, day: date, tokens: int, cap: int | None = None) -> bool:
    """Add `tokens`, which may be a refund, unless that would pass `cap`. One statement, so all runs share the cap."""
    total = llm_spending.c.tokens + tokens
    change = update(llm_spending).where(llm_spending.c.day == day).values(tokens=total)
    with store.database.writing() as connection:
        connection.execute(store.database.insert_new(llm_spending), {"day": day, "tokens": 0})
        return connection.execute(change if cap is None else change.where(total <= cap)).rowcount == 1
