"""From items and choices, as numbers, to the outcomes that each component can have.

docs/internals.md defines the terms and follows an example. Start reading at run.py, then solve.py.
"""
