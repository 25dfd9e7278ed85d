"""One reading of an article's text, which every field shares."""
