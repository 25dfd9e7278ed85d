"""The error that `python -m training` reports without a traceback."""


class CannotTrain(Exception):
    """A recipe lacks something that it needs. The message says what."""
