"""Writes mended picks into the text of the file that lends its words."""
