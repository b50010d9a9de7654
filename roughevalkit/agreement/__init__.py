"""How far annotators agree."""

# Here, so that the command line can list them without importing numpy.
LEVELS = ("nominal", "ordinal", "interval", "ratio", "masi", "jaccard")
BREAKDOWNS = ("label", "annotator", "document", "pair")
