"""Writes one annotation from several files, or from one with choices."""

PICKS = ("top", "best", "worst")
