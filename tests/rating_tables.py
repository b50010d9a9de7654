"""Tables of ratings for the tests of the coefficients, and alpha as its definition reads.

A table is a list of units, each with a cell for each annotator. A cell is None, or a text in which
`|` parts rival values, `+` parts the categories of one value, and `-` is the value "nothing".
"""

from itertools import permutations, product

import numpy as np

from roughevalkit.agreement.chance import coefficients
from roughevalkit.agreement.ratings import Ratings
from roughevalkit.agreement.settings import AgreementSettings
from roughevalkit.arrays import ints


def categories(value):
    return () if value == "-" else tuple(value.split("+"))


def ratings_of(table, sentence=None):
    cells = [(u, a, x) for u, row in enumerate(table) for a, x in enumerate(row) if x is not None]
    offers = [(number, x) for number, cell in enumerate(cells) for x in cell[2].split("|")]
    values = {x: number for number, x in enumerate(sorted({x for _, x in offers}))}
    return Ratings(
        unit=ints([cell[0] for cell in cells]),
        annotator=ints([cell[1] for cell in cells]),
        rating=ints([number for number, _ in offers]),
        value=ints([values[x] for _, x in offers]),
        sentence=ints(range(len(table)) if sentence is None else sentence),
        values=[categories(x) for x in values],
        labels=[frozenset(categories(x)) for x in values],
    )


def measured(table, sentence=None, resamples=0, **settings):
    settings = AgreementSettings(resamples=resamples, **settings)
    return coefficients([ratings_of(table, sentence)], settings, with_labels=True)


def random_table(seed, values, units=30, annotators=4, gaps=0.3):
    """Annotators give a unit's own value half of the time, and any value otherwise."""
    random = np.random.default_rng(seed)
    shape = units, annotators
    own = random.integers(len(values), size=(units, 1))
    noise = random.integers(len(values), size=shape)
    given = np.array(values, dtype=object)[np.where(random.random(shape) < 0.5, own, noise)]
    return np.where(random.random(shape) < gaps, None, given).tolist()


def rated(table, least):
    units = [[x for x in row if x is not None] for row in table]
    return [unit for unit in units if len(unit) >= least]


def plain_alpha(units, distance=lambda a, b: a != b):
    pooled = [x for unit in units for x in unit]
    expected = sum(distance(*pair) for pair in permutations(pooled, 2))
    observed = sum(distance(*p) / (len(unit) - 1) for unit in units for p in permutations(unit, 2))
    return 1 - (len(pooled) - 1) * observed / expected if expected else None


def resolutions(table):
    return product(*(list(product(*(x.split("|") for x in unit))) for unit in rated(table, 2)))
