import pytest

import roughevalkit


@pytest.fixture
def score_tables(write):
    def score(hyp, ref, **options):
        return roughevalkit.score(write("hyp.csv", hyp), write("ref.csv", ref), **options)

    return score


@pytest.fixture
def label_sets(score_tables):
    """Set-valued classification: one right set of two, one wrong label, one empty set."""
    hyp = "sentence,label,choice\n1,cat,c\n1,dog,c\n2,cat,\n"
    return score_tables(hyp, "sentence,label\n1,cat\n2,dog\n3,dog\n")


@pytest.fixture
def inexact(score_tables):
    """A chain of choices, each of which shares a reference item with the next."""
    header = "sentence,start,end,label,choice\n"
    hyp = "".join(f"1,{n + k},{n + k + 1},A,c{n}\n" for n in range(60) for k in range(3))
    ref = "".join(f"1,{n},{n + 1},A,\n" for n in range(62))
    result = score_tables(header + hyp, header + ref, universe=70)
    assert not result.layers["item"].exact
    return result
