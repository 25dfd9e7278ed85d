"""News articles in; a sheet or an explained failure out."""
