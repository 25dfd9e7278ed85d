"""Tell an article from a wall, a teaser, an error page, a shell or a listing."""
