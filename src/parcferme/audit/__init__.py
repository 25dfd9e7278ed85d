"""The null gate, applied to sheets that another pipeline made."""
