"""Walks over the tags that a lattice offers. docs/internals.md explains the method.

| File | Job |
| --- | --- |
| `runs.py` | Prunes a lattice, and cuts it into independent runs |
| `sequences.py` | Reads given sequences as spans, and lists those of short runs |
| `choices.py` | Turns span sets into the ordinary choices of a layer |
| `grid.py` | Lays out runs and their reference spans in dense arrays |
| `trellis.py` | The walk itself, for sums, maxima and reachability alike |
| `corners.py` | The extreme counts of a run, and sequences that reach them |
| `census.py` | Mean counts, and the spans that some or all sequences have |
| `walk.py` | All of that, for any number of runs |
"""
