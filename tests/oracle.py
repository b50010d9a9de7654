"""A literal, slow reading of the definitions, which shares no code with the engine.

An item is (sentence, layer, label, start, end, extra). A side is a list of choices, and a choice
a list of (items, weight). A certain item is a choice with one alternative.
"""

import itertools
from collections import Counter
from fractions import Fraction

import pandas as pd

COLUMNS = ["sentence", "layer", "label", "start", "end", "extra", "choice", "alternative", "weight"]


def spans_agree(rule, hyp, ref):
    h, r = set(range(*hyp)), set(range(*ref))
    return {
        "exact": h == r,
        "fuzzy": bool(h & r) and abs(hyp[0] - ref[0]) <= 1 and abs(hyp[1] - ref[1]) <= 1,
        "include": h <= r,
        "overlap": bool(h & r),
        "barycenter": Fraction(2 * len(h & r), len(h) + len(r)) > Fraction(1, 4),
    }[rule]


def largest_matching(hyp, ref, agree):
    partner = {}

    def augment(h, seen):
        for r in range(len(ref)):
            if r not in seen and agree(hyp[h], ref[r]):
                seen.add(r)
                if r not in partner or augment(partner[r], seen):
                    partner[r] = h
                    return True
        return False

    return sum(augment(h, set()) for h in range(len(hyp)))


def restrict(side, wanted):
    choices = []
    for choice in side:
        fused = Counter()
        for items, weight in choice:
            fused[frozenset(filter(wanted, items))] += Fraction(weight)
        choices.append(fused)
    return choices


def resolutions(choices, top=False):
    if top:
        choices = [{a: Fraction(1) for a in c if c[a] == max(c.values())} for c in choices]
    for picks in itertools.product(*choices):
        chance = Fraction(1)
        for choice, pick in zip(choices, picks, strict=True):
            chance *= choice[pick] / sum(choice.values())
        yield [item for pick in picks for item in pick], chance


def classes(choices):
    """(items, is decided, every alternative keeps one) for each class."""
    for choice in choices:
        common = frozenset.intersection(*choice)
        yield from (([item], True, True) for item in common)
        if rest := frozenset.union(*choice) - common:
            yield list(rest), False, all(alternative - common for alternative in choice)


def brute_force(
    hyp, ref, wanted, match="exact", unlabelled=False, ref_alternatives="accept", alpha=0.5,
    universe=None,
):  # fmt: skip
    def agree(h, r):
        same = (h[0], h[5]) == (r[0], r[5]) and (unlabelled or h[2] == r[2])
        return same and spans_agree(match, h[3:5], r[3:5])

    hyp, ref = restrict(hyp, wanted), restrict(ref, wanted)

    def outcomes(top):
        for own, chance in resolutions(hyp, top):
            answers = [
                ((largest_matching(own, other, agree), len(own), len(other)), share)
                for other, share in resolutions(ref)
            ]
            if ref_alternatives == "accept":
                closest = min((n for n, _ in answers), key=lambda n: (n[2] - 2 * n[0], -n[0]))
                answers = [(closest, 1)]
            yield from ((counts, chance * share) for counts, share in answers)

    def mean(weighted):
        return [sum(counts[n] * chance for counts, chance in weighted) for n in range(3)]

    def ratio(part, whole):
        return float(Fraction(part) / whole) if whole else 0.0

    a = Fraction(str(alpha))
    measures = {
        "precision": lambda tp, h, r: ratio(tp, h),
        "recall": lambda tp, h, r: ratio(tp, r),
        "f": lambda tp, h, r: ratio(tp, a * h + (1 - a) * r),
        "jaccard": lambda tp, h, r: ratio(tp, h + r - tp),
    }
    if universe:
        measures["error"] = lambda tp, h, r: ratio(h + r - 2 * tp, universe)
        measures["accuracy"] = lambda tp, h, r: 1 - ratio(h + r - 2 * tp, universe)
    every, heaviest = list(outcomes(False)), list(outcomes(True))
    result = {}
    for name, measure in measures.items():
        values = sorted((measure(*counts) for counts, _ in every), reverse=name == "error")
        result[name] = {
            "worst": values[0],
            "expected": measure(*mean(every)),
            "top": measure(*mean(heaviest)),
            "best": values[-1],
        }

    own = list(classes(hyp))
    pooled = [item for items, _, _ in own for item in items]
    pooled_ref = [item for items, _, _ in classes(ref) for item in items]
    decided = [items[0] for items, is_decided, _ in own if is_decided]
    right = {item for item in pooled if any(agree(item, other) for other in pooled_ref)}
    return result | {
        "counts": {
            "matched": largest_matching(pooled, pooled_ref, agree),
            "hypothesis": len(pooled),
            "reference": len(pooled_ref),
        },
        "decision": {
            "decided": len(decided),
            "matched": largest_matching(decided, pooled_ref, agree),
            "classes": len(own),
        },
        "alpha_tp": {
            "lower": sum(len(items) for items, _, kept in own if kept and right >= set(items)),
            "upper": sum(len(items) for items, _, _ in own if right & set(items)),
        },
    }


def as_frame(side):
    rows = []
    for number, choice in enumerate(side):
        sentence = next((item[0] for items, _ in choice for item in items), None)
        for name, (items, weight) in enumerate(choice if sentence else ()):
            marks = (f"c{number}", f"a{name}", weight)
            rows += [(*item, *marks) for item in items]
            if not items:
                rows.append((sentence, None, None, None, None, None, *marks))
    return pd.DataFrame(rows, columns=COLUMNS)


def assert_agrees(found, expected, path=""):
    """Every figure in `expected` is in `found`, to 1e-9."""
    if isinstance(expected, dict):
        for key, value in expected.items():
            assert_agrees(found[key], value, f"{path}/{key}")
    else:
        assert abs(found - expected) <= 1e-9, f"{path}: {found} is not {expected}"
