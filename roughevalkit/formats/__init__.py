"""One package per format, each with a record of its rules. Knows no scoring."""
