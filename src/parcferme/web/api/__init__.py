"""The JSON API. Its routes are permanent, so there are few of them."""
