"""Lists and JSON rows."""
