"""A pure function of captures and settings: no network, clock or database."""
