"""Checks that folders score as their concatenation does, however the files are cut."""

import random
from itertools import pairwise

import pandas as pd

from roughevalkit import score


def assert_cuts_change_nothing(write, hyp, ref, seed, document="".join, **options):
    """`hyp` and `ref` list the texts of the same sentences. `document` makes a file of some."""
    whole = score(write("hyp.txt", document(hyp)), write("ref.txt", document(ref)), **options)
    assert any(layer.counts.reference for layer in whole.layers.values())
    rng, inner = random.Random(seed), range(1, len(ref))
    for name, cuts in (("few", rng.sample(inner, min(2, len(inner)))), ("all", inner)):
        for number, (start, end) in enumerate(pairwise([0, *sorted(cuts), len(ref)])):
            own = write(f"{name}/hyp/{number:03}", document(hyp[start:end]))
            other = write(f"{name}/ref/{number:03}", document(ref[start:end]))
        cut = score(own.parent, other.parent, **options)
        assert set(cut.layers) == set(whole.layers)
        for by in (None, "label"):
            pd.testing.assert_frame_equal(_rows(cut, by), _rows(whole, by), rtol=1e-12)
    return whole


def _rows(result, by):
    frame = result.to_frame(by)
    return frame.sort_values("layer", kind="stable", ignore_index=True) if len(frame) else frame
