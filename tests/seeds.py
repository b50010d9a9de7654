"""How many random cases the tests try. `ROUGHEVALKIT_SEEDS` multiplies the number."""

import os

SCALE = int(os.environ.get("ROUGHEVALKIT_SEEDS", "1"))


def seeds(usual):
    return range(usual * SCALE)
