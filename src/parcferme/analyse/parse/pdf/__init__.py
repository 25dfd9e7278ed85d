"""PDFs with a text layer: their lines, in reading order, as paragraphs."""
