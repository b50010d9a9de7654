"""A campaign from a table of scores: systems are ranked by their mean over tasks."""
