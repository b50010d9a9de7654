"""Cells that a spreadsheet would run as formulas. Our CSV puts an apostrophe before each."""

FORMULA_START = r"\s*[-=+@－＝＋＠]"
"""A regular expression, for writing that apostrophe and for taking it off again."""
