"""Title, site name, language, authors and dates, each chosen among the candidates that a page offers."""
