"""CSV, TSV and XLSX tables."""
