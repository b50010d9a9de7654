"""Choices made from several files, against a literal reading of the definition."""

import random
from collections import Counter
from fractions import Fraction

import pandas as pd
import pytest
from oracle import as_frame, assert_agrees, brute_force, resolutions, restrict
from seeds import seeds

from roughevalkit import InputError, Range, score


def regions(items, unit):
    found = []
    for item in items:
        near = [
            region
            for region in found
            if any(
                other[:2] == item[:2]
                and (unit == "sentence" or (other[3] < item[4] and item[3] < other[4]))
                for other in region
            )
        ]
        found = [region for region in found if region not in near] + [{item}.union(*near)]
    return found


def merged(files, weights, unit):
    if len(files) == 1:
        return files[0]
    items = {i for file in files for choice in file for own, _ in choice for i in own}
    return [
        [
            # An item that comes through two choices counts twice, so its copies are numbered.
            ({(*i, copy) for i, n in Counter(said).items() for copy in range(n)}, weight * chance)
            for file, weight in zip(files, weights, strict=True)
            for said, chance in resolutions(restrict(file, region.__contains__))
        ]
        for region in regions(sorted(items), unit)
    ]


def random_file(rng, has_choices):
    def item(sentence):
        start, layer = rng.randrange(3), rng.choice(["x", "x", "x", "y"])
        return sentence, layer, rng.choice("AAB"), start, start + rng.choice([1, 1, 1, 2]), "-"

    file = [[({item(rng.choice("ssst"))}, 1)] for _ in range(rng.randint(1, 3))]
    for _ in range(rng.randrange(3) * has_choices):
        file.append(
            [({item("s") for _ in range(rng.randrange(3))}, rng.randint(1, 3)) for _ in range(2)]
        )
    return file


@pytest.mark.parametrize("seed", seeds(30))
def test_several_files_equal_the_choices_written_out(seed):
    rng = random.Random(seed)
    sizes = rng.choice([(2, 1), (3, 1), (1, 3), (2, 2)])
    hyps, refs = ([random_file(rng, rng.random() < 0.4) for _ in range(n)] for n in sizes)
    weighted, unit = rng.random() < 0.5, rng.choice(["region", "region", "sentence"])
    weights = [
        [Fraction(rng.randint(1, 4) if weighted else 1, 10) for _ in range(n)] for n in sizes
    ]
    options = {
        "match": rng.choice(["exact", "overlap"]),
        "ref_alternatives": rng.choice(["accept", "uncertain"]),
    }
    result = score(
        as_frame(hyps[0]),
        as_frame(refs[0]),
        alt_hyp=list(map(as_frame, hyps[1:])),
        alt_ref=list(map(as_frame, refs[1:])),
        alt_weights=[w for side in weights if weighted and len(side) > 1 for w in side],
        alt_unit=unit,
        **options,
    )
    hyp, ref = merged(hyps, weights[0], unit), merged(refs, weights[1], unit)
    for name, layer in result.to_dict()["layers"].items():
        assert_agrees(layer, brute_force(hyp, ref, lambda i, name=name: i[1] == name, **options))
        for label, row in layer["labels"].items():
            part = name, label
            assert_agrees(row, brute_force(hyp, ref, lambda i, p=part: i[1:3] == p, **options))


def tags(labels, sentence=1):
    rows = [(sentence, label, word, word + 1) for word, label in enumerate(labels)]
    return pd.DataFrame(rows, columns=["sentence", "label", "start", "end"])


def test_top_is_the_vote_and_weights_can_overturn_it():
    def recall(**options):
        result = score(tags("AB"), tags("AA"), alt_hyp=[tags("BA"), tags("BA")], **options)
        return result.layers["item"].recall

    assert recall() == Range(0, 0.5, 0.5, 1)
    assert recall(alt_unit="sentence") == Range(0.5, 0.5, 0.5, 0.5)
    result = score(tags("A"), tags("A"), alt_hyp=[tags("B"), tags("B")], alt_weights=(6, 1, 1))
    assert result.layers["item"].recall == Range(0, 0.75, 1, 1)


def test_a_table_with_no_row_votes_for_nothing_unless_skipped():
    both = pd.concat([tags("A"), tags("A", sentence=2)])
    assert score(both, both, alt_hyp=tags("A")).layers["item"].recall.worst == 0.5
    skipping = score(both, both, alt_hyp=tags("A"), missing="skip")
    assert skipping.layers["item"].recall.worst == 1
    assert "gets no vote" in skipping.warnings[0]


def test_the_bounds_of_an_ensemble_contain_each_member(corpora):
    ref, *hyps = (
        corpora / f"french/{n}.xml" for n in ("reference", "decisive", "hasty", "cautious")
    )
    together = score(hyps[0], ref, alt_hyp=hyps[1:]).layers
    for hyp in hyps:
        for name, alone in score(hyp, ref).layers.items():
            assert together[name].f.worst <= alone.f.worst <= alone.f.best <= together[name].f.best


def test_too_many_resolutions_in_a_region_are_refused():
    open_words = pd.concat([tags("A" * 17), tags("B" * 17)]).assign(choice=lambda t: t["start"])
    assert score(open_words, tags("A"), alt_hyp=tags("A")).layers["item"].exact
    with pytest.raises(InputError, match="DataFrame:1: its own choices combine in too many ways"):
        score(open_words, tags("A"), alt_hyp=tags("A"), alt_unit="sentence")
