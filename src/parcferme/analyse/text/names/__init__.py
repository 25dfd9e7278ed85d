"""Finds the names of people, organisations, places and events. It says where a name stands, not who it is."""
