"""Find the article in a capture, or say why there is none."""
