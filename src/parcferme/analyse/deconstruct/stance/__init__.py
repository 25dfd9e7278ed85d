"""How a sentence portrays a target, and from that where an article's writer stands."""

from parcferme.analyse.deconstruct.stance.article import find_stance

__all__ = ["find_stance"]
