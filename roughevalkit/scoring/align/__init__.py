"""Brings every file into the reference's sentences and positions."""
