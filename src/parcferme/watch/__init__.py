"""Polling, reports, drift, alerts and metrics."""
