"""Apertium streams and Constraint Grammar, in which each unit is a choice among its readings."""
