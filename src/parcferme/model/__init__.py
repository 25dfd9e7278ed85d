"""Records, reasons, evidence and settings: the words that every other package shares."""
