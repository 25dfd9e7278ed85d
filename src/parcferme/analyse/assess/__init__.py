"""Entities, time sensitivity and source quality, for a sheet that passed the gate."""
