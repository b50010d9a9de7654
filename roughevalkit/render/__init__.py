"""Results as text for a terminal, Markdown, LaTeX, CSV, JSON and HTML. Computes nothing.

Each kind of result has a function that gives its `formats.Report`, whose `text` writes any format.
"""
