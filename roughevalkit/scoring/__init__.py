"""From two sets of annotations to a result. Knows no file format."""
