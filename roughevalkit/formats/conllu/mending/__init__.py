"""Fits the picks of `resolve` to the words of one file, to each other, and into trees."""
