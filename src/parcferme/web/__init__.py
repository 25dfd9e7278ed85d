"""The web pages and the HTTP API, over the same store and queries as the commands."""
