"""Shares tasks among processes, or among the workers of any executor."""
