"""What kind of piece an article is, and what it is for."""
