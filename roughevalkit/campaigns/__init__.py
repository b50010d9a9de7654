"""Many systems against one reference: resampling, and the orders that it supports."""

# Here, so that the command line can list them without importing numpy.
ORDER_BY = ("bounds", "expected", "top", "pooled")
TESTS = ("two-sided", "simultaneous", "one-sided")
EXAMPLES = 3
"""How many sentences are shown for each system, unless another number is asked for."""
