"""Finding the text of the article among the text of the page."""
