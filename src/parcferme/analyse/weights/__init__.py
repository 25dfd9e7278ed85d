"""The trained weights that ship, and how they were made."""
