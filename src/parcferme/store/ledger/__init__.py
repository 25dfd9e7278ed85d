"""The database: its tables, connection and migrations."""
