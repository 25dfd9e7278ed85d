from sqlalchemy import inspect

from parcferme.store.ledger import tables
from parcferme.store.ledger.schema import migrate

INDEXES = {
    "sqlite": "SELECT sql FROM sqlite_master WHERE sql LIKE 'CREATE %INDEX %' OR sql LIKE 'CREATE VIRTUAL%'"
    " UNION SELECT name FROM sqlite_master WHERE sql LIKE '%WITHOUT ROWID%'",
    "postgresql": "SELECT indexdef FROM pg_indexes WHERE schemaname = current_schema()",
}


def schema_of(connection):
    found = inspect(connection)
    return {
        "revision": connection.exec_driver_sql("SELECT version_num FROM alembic_version").all(),
        "indexes": sorted(connection.exec_driver_sql(INDEXES[connection.dialect.name]).scalars()),
    } | {
        name: (
            sorted(map(repr, found.get_columns(name))),
            found.get_pk_constraint(name),
            sorted(map(repr, found.get_foreign_keys(name) + found.get_unique_constraints(name))),
        )
        for name in found.get_table_names()
    }


def test_a_new_ledger_is_the_same_as_one_built_by_the_migrations(store):
    with store.database.writing() as connection:
        direct = schema_of(connection)
        tables.metadata.drop_all(connection)
        connection.exec_driver_sql("DROP TABLE search_words")
        connection.exec_driver_sql("DROP TABLE alembic_version")
        assert inspect(connection).get_table_names() == []
        migrate(connection)
        assert schema_of(connection) == direct
