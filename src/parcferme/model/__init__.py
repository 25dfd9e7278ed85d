"""Records, reasons and evidence: the types that all other packages share."""
