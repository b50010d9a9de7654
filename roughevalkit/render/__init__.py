"""Results as text for a terminal, Markdown, LaTeX, CSV and JSON. Computes nothing."""
