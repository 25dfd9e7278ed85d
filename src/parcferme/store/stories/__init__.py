"""Reads and writes what grouping needs. The decisions are in `analyse.stories`."""
