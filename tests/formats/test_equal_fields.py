"""Fields of any length get one code exactly when they are equal."""

import random

import pytest
from seeds import seeds

from roughevalkit.annotations import Codes
from roughevalkit.files.lines import Lines


@pytest.mark.parametrize("longest", [1, 8, 9, 40, 200])
def test_against_a_dict(longest):
    for rng in map(random.Random, seeds(6)):
        # Long fields differ in one place only, so that every part of them must be compared.
        words = [
            "a" * rng.randint(0, longest - 1) + rng.choice(["", "b", "\0", "é"[: longest > 8]])
            for _ in range(300)
        ]
        fields = [
            word[:: rng.choice([1, -1])] for word in rng.choices(words, k=rng.randint(1, 900))
        ]
        lines = Lines("", "".join(f"{own}\n" for own in fields).encode())
        found, wanted = lines.fields(lines.start, lines.end), Codes.of(fields)
        assert (found.values, found.codes.tolist()) == (wanted.values, wanted.codes.tolist())
