"""Addresses, times, compression and text: formats that any layer may need."""
