"""Fills the sheet from the parsed text: gathers evidence, forms no opinion."""
