"""Finds empty or unsupported sheets in a file that another pipeline made."""
