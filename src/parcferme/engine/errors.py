"""Errors in our own set-up. A bad page raises none of these."""


class LineBroken(RuntimeError):
    """The pipeline cannot do its job, whatever the page."""


class NoBrowser(Exception):
    """Recovery wanted a browser visit, and no browser could be started. The message says how to get one."""
