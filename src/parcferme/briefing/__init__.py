"""One page on the top stories and on what was lost."""
