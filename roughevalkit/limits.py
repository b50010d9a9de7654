"""Limits on input, far above real use. docs/files.md lists them."""

LONGEST_LINE = 10_000_000
"""Bytes in one line of a line-based file, or in one text or attribute of an XML file."""

DEEPEST_NESTING = 256
"""Levels of XML elements. This and the length of an XML text are libxml2's own limits."""

DEEPEST_JSON = 100
"""Levels of lists and objects in one JSON record."""

MOST_ALTERNATIVES = 100_000
"""Alternatives in one choice."""

MOST_EXPANDED_ITEMS = 20_000_000
"""Items made by writing out combinations that a file only implies."""

LONGEST_TOKEN_CHAIN = 20_000
"""Words under multiword tokens that overlap one another. Pairing them takes quadratic time."""

LARGEST_POSITION = 2**31 - 1

LARGEST_EXPANSION = 300
"""Times its own size that a gzip file may unpack to, once past 64 MB."""

MOST_RELATED_ITEMS = 20_000
"""Items of an order that needs a table of all pairs. Scores and single chains need none."""

MOST_SCORED_SYSTEMS, MOST_SCORE_CELLS = 1000, 10_000_000
"""In a table of scores: the systems, of which every pair is tested, and systems times tasks."""

LARGEST_SCORE = 1e18
"""In a table of scores. A saved campaign holds no larger number."""

LEAST_WEIGHT = 1e-300
"""What has a logit or a log-probability stays possible, however unlikely it is."""

MOST_REDUCT_CANDIDATES = 10_000
"""Sets of attributes that the search for all reducts holds at once."""

MOST_REDUCT_WORK = 200_000_000
"""Sets that it tries, times the table's distinct rows. A smaller table counts as 10,000 rows."""
