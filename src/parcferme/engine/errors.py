"""Faults of our own set-up, as against faults of a page."""


class LineBroken(RuntimeError):
    """The pipeline cannot do its job, whatever the page."""


class NoBrowser(Exception):
    """Recovery wanted a browser visit, and no browser could be started. The message says how to get one."""
