"""Information points: the claims, quotes and figures of an article."""
