"""Finds where one corpus, or one decision table, contradicts itself."""
