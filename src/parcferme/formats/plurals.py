"""Writes a number with its noun."""


def counted(number: int, one: str, many: str | None = None) -> str:
    """
    >>> counted(1, "report"), counted(1200, "story", "stories")
    ('1 report', '1,200 stories')
    """
    return f"{number:,} {one if number == 1 else many or f'{one}s'}"
