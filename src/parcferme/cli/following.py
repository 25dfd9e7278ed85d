"""Follows a run to its end: its records, its accounts and its exit code."""

import logging
from collections.abc import Callable
from contextlib import closing

from parcferme.cli.accounting import account_lines, progress_bar
from parcferme.cli.exits import Exit
from parcferme.cli.logs import tell
from parcferme.engine.errors import LineBroken
from parcferme.engine.progress import Done
from parcferme.engine.recovery import NO_BROWSER
from parcferme.engine.start import Running
from parcferme.store.errors import StoreError

_RESUME = "What is finished is in the store. Run the same command again to go on."


def follow(running: Running, write: Callable[[Done], None], tolerate: float) -> Exit:
    """Write the run's records as they come, then its accounts, however it ends."""
    last_word = None
    try:
        with closing(running), progress_bar(running.progress.accounts):
            _write_all(running, write)
        code = Exit.OK if running.progress.accounts.failed_share <= tolerate else Exit.FAILURES
    except KeyboardInterrupt:
        code, last_word = Exit.INTERRUPTED, f"Interrupted. {_RESUME}"
    except BrokenPipeError:
        code, last_word = Exit.INTERRUPTED, f"The reader of the output has gone. {_RESUME}"
    except LineBroken as error:
        code, last_word = Exit.BROKEN, str(error)
    except (StoreError, OSError) as error:
        code, last_word = Exit.BROKEN, f"{error}\nThe run has stopped. {_RESUME}"
    accounts = running.progress.accounts
    tallies = {"articles": accounts.articles, "containers": accounts.containers}
    tell("\n".join(account_lines(accounts)), logging.INFO, event="accounts", **tallies)
    if running.progress.canary and running.progress.canary.passed:
        tell(str(running.progress.canary))
    if last_word:
        tell(last_word, logging.ERROR if code is Exit.BROKEN else logging.WARNING)
    return code


def _write_all(running: Running, write: Callable[[Done], None]) -> None:
    warned = told_of_browser = False
    for done in running:
        if running.progress.canary and not running.progress.canary.passed and not warned:
            doubt = "The failures below may not be the pages' fault."
            tell(f"THE LINE IS BROKEN. {running.progress.canary} {doubt}", logging.ERROR)
            if fault := running.progress.canary.record.fault:
                tell(f"{fault.observed[0]} {fault.advice}", logging.ERROR)
            warned = True
        if (fault := done.record.fault) and NO_BROWSER in fault.observed and not told_of_browser:
            tell(f"{NO_BROWSER} {fault.advice}", logging.WARNING)
            told_of_browser = True
        write(done)
