"""Makes a new ledger's tables, or migrates an older one's. A test keeps the two ways equal."""

from sqlalchemy import Column, Connection, MetaData, PrimaryKeyConstraint, String, Table, insert

from parcferme.store.ledger import story_tables  # noqa: F401 - adds its tables to `metadata`
from parcferme.store.ledger.tables import metadata

_SEARCH_WORDS = {
    "sqlite": ("CREATE VIRTUAL TABLE search_words USING fts5(words, content='', columnsize=0, tokenize='ascii')",),
    "postgresql": (
        "CREATE TABLE search_words (outcome BIGINT NOT NULL, words TSVECTOR NOT NULL)",
        "CREATE INDEX search_words_by_word ON search_words USING gin (words)",
    ),
}


def create_schema(connection: Connection, revision: str) -> None:
    """Without alembic, whose import would be a tenth of a short run."""
    if connection.dialect.name == "postgresql":
        for index in (index for table in metadata.tables.values() for index in table.indexes):
            index.dialect_kwargs.update(index.info)
    metadata.create_all(connection, checkfirst=False)
    for statement in _SEARCH_WORDS[connection.dialect.name]:
        connection.exec_driver_sql(statement)
    key = PrimaryKeyConstraint("version_num", name="alembic_version_pkc")
    version = Table("alembic_version", MetaData(), Column("version_num", String(32), nullable=False), key)
    version.create(connection, checkfirst=True)
    connection.execute(insert(version).values(version_num=revision))


def migrate(connection: Connection) -> None:
    from alembic import command, config

    setup = config.Config()
    setup.set_main_option("script_location", "parcferme.store.ledger:migrations")
    setup.attributes["connection"] = connection
    command.upgrade(setup, "head")
