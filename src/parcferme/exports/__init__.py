"""Records as files: JSON Lines, JSON, CSV, Parquet and Markdown."""
