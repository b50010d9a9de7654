"""A brute force for offered span tags. It has every sequence read as a plain file."""

from collections import defaultdict
from itertools import pairwise, product
from math import prod

import pytest

from roughevalkit.formats.columns import Columns
from roughevalkit.formats.columns.schemes import ROLES, SCHEMES
from roughevalkit.options import ReadOptions
from roughevalkit.problems import Log

MEASURES = {
    "precision": lambda tp, h, r: tp / h if h else 0,
    "recall": lambda tp, h, r: tp / r if r else 0,
    "f": lambda tp, h, r: 2 * tp / (h + r) if h + r else 0,
    "jaccard": lambda tp, h, r: tp / (h + r - tp) if h + r else 0,
}


def tags_of(scheme, types="AB"):
    return ["O", *(f"{letter}-{name}" for letter in SCHEMES[scheme].letters[1:] for name in types)]


def random_case(rng, scheme, sentences=3, longest=5, most=3, types="AB", weights=(1, 1, 2, 3)):
    """The reference's tag is often among those offered, so that there are matches."""
    tags = tags_of(scheme, types)
    ref = []
    for _ in range(sentences):
        own = (
            rng.sample(tags, min(len(tags), 2 * most))
            if rng.random() < 0.5
            else tags_of(scheme, "A")
        )
        ref.append([rng.choice(own) for _ in range(rng.randint(1, longest))])

    def cell(tag):
        offered = rng.sample(tags, rng.randint(1, most))
        offered[0] = tag if rng.random() < 0.7 else offered[0]
        return {own: rng.choice(weights) for own in offered}

    return [list(map(cell, sentence)) for sentence in ref], ref


def decoded(sequences, **options):
    """The spans of each sequence, as (start, end, label)."""
    text = "\n".join("".join(f"w {tag}\n" for tag in tags) for tags in sequences)
    file = Columns().read("plain", text.encode(), ReadOptions(notation="prefix", **options), Log())
    layer, found = file.layers["span"], [set() for _ in sequences]
    tokens = file.positions(layer, layer.spans[0])
    columns = layer.sentence.tolist(), tokens.start.tolist(), tokens.end.tolist()
    for sentence, *span in zip(*columns, layer.label.texts(), strict=True):
        found[sentence].add(tuple(span))
    return list(map(frozenset, found))


def _cuts(cells, strict):
    """Where a sentence falls into runs, as docs/columns.md says."""

    def are_tied(before, after):
        (a, own), (b, other) = ((ROLES[tag[0]], tag[2:]) for tag in (before, after))
        if strict in ("IOB1", "IOE1") and ((own and own == other) or a == b == "B"):
            return True
        return own == other and a in "BI" and b in "IE"

    pairs = enumerate(pairwise(cells), 1)
    free = (n for n, pair in pairs if not any(are_tied(*tags) for tags in product(*pair)))
    return [0, *free, len(cells)]


def _resolutions(cells, **options):
    """By span set, its chance and its chance among the top tags."""
    sequences, found = list(product(*cells)), defaultdict(lambda: [0, 0])
    tops = [{tag: 1 for tag in cell if cell[tag] == max(cell.values())} for cell in cells]
    for tags, spans in zip(sequences, decoded(sequences, **options), strict=True):
        for n, weights in enumerate((cells, tops)):
            pairs = zip(tags, weights, strict=True)
            found[spans][n] += prod(own.get(tag, 0) / sum(own.values()) for tag, own in pairs)
    return found


def _figures(sentences, label, unlabelled, strict):
    points, means, r = {(0, 0)}, [[0, 0], [0, 0]], 0
    figures = dict.fromkeys(["matched", "pooled", "decided", "sure", "classes", "low", "up"], 0)
    for cells, resolutions, wanted in sentences:

        def keys(spans):
            return [x[:2] if unlabelled else x for x in spans if label in (None, x[2])]

        wanted = keys(wanted)
        r += len(wanted)
        own = {spans: (len({*keys(spans)} & {*wanted}), len(keys(spans))) for spans in resolutions}
        points = {(a + tp, b + h) for a, b in points for tp, h in set(own.values())}
        for spans, n, k in product(resolutions, (0, 1), (0, 1)):
            means[n][k] += resolutions[spans][n] * own[spans][k]
        for start, end in pairwise(_cuts(cells, strict)):
            sets = [
                {x for x in spans if start <= x[0] < end and keys([x])} for spans in resolutions
            ]
            pooled, decided = set.union(*sets), set.intersection(*sets)
            right = {x for x in pooled if keys([x])[0] in wanted}
            rivals, sure = pooled - decided, len(decided & right)
            for name, value in {
                "matched": sum(min(keys(right).count(x), wanted.count(x)) for x in {*keys(right)}),
                "pooled": len(pooled),
                "decided": len(decided),
                "sure": sure,
                "classes": len(decided) + bool(rivals),
                "low": sure + len(rivals) * (rivals <= right and decided not in sets),
                "up": sure + len(rivals) * bool(rivals & right),
            }.items():
                figures[name] += value
    for name, measure in MEASURES.items():
        values = [measure(*point, r) for point in points]
        figures |= {f"{name} worst": min(values), f"{name} best": max(values)}
        figures |= {f"{name} expected": measure(*means[0], r), f"{name} top": measure(*means[1], r)}
    return figures | {"reference": r}


def brute_force(hyp, wanted, unlabelled=False, **options):
    """The figures of the layer, under None, and by label. `wanted` has each sentence's spans."""
    resolutions = [_resolutions(cells, **options) for cells in hyp]
    sentences = list(zip(hyp, resolutions, wanted, strict=True))
    labels = {x[2] for _, own, spans in sentences for found in (*own, spans) for x in found}
    rows = [None, *(() if unlabelled else labels)]
    return {x: _figures(sentences, x, unlabelled, options.get("strict")) for x in rows}


def figures_of(layer):
    def row(own):
        return {
            "matched": own.counts.matched,
            "pooled": own.counts.hypothesis,
            "reference": own.counts.reference,
            "decided": own.decision.decided,
            "sure": own.decision.matched,
            "classes": own.decision.classes,
            "low": own.alpha_tp.lower,
            "up": own.alpha_tp.upper,
        } | {f"{x} {k}": value for x in MEASURES for k, value in vars(getattr(own, x)).items()}

    return {None: row(layer)} | {label: row(own) for label, own in layer.labels.items()}


def assert_same(found, expected, but=()):
    assert found.keys() == expected.keys()
    for label, row in expected.items():
        names = [name for name in row if not (label and name.endswith(but))]
        wanted = pytest.approx({name: row[name] for name in names}, abs=1e-9)
        assert {name: found[label][name] for name in names} == wanted, label


def weighted_file(hyp):
    cells = [["|".join(f"{tag}:{n}" for tag, n in cell.items()) for cell in own] for own in hyp]
    return "\n".join("".join(f"w {cell}\n" for cell in own) for own in cells)
