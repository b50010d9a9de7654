"""What must hold of a written resolution, in every format."""

from dataclasses import astuple

import pytest

import roughevalkit

MEASURES = ("precision", "recall", "f")


def _scores(files, ref, layers, **options):
    return roughevalkit.score(
        files[0], ref, alt_hyp=list(files[1:]), layers=layers, **options
    ).layers


def _before_and_after(files, out, ref, layers, options):
    """By layer, the scores of the inputs and those of the output."""
    kept = {name: x for name, x in options.items() if name not in ("alt_weights", "compete")}
    before, after = _scores(files, ref, layers, **options), _scores([out], ref, layers, **kept)
    return [(before[layer], after[layer]) for layer in layers]


def check_bound(files, ref, out, layer, bound, measure="f", **options):
    """Scoring the pick `best` or `worst` gives that bound."""
    done = roughevalkit.resolve(
        list(files), out, pick=bound, ref=ref, layer=layer, measure=measure, **options
    )
    ((before, after),) = _before_and_after(files, out, ref, [layer], options)
    wanted, found = getattr(getattr(before, measure), bound), getattr(after, measure)
    assert getattr(found, bound) == pytest.approx(wanted, abs=1e-12), done.warnings
    if options.get("ref_alternatives", "accept") == "accept":
        assert found.worst == found.best
    return done


def check_top(files, ref, out, layer, **options):
    """Scoring the vote gives `top`. Returns False where a tie or a mended tree excuses it."""
    voting = {name: x for name, x in options.items() if name != "match"}
    done = roughevalkit.resolve(list(files), out, layer=layer, **voting)
    if done.layers[layer].ties or any("is no tree" in warning for warning in done.warnings):
        return False
    ((wanted, found),) = _before_and_after(files, out, ref, [layer], options)
    for measure in MEASURES:
        top = getattr(wanted, measure).top
        assert getattr(found, measure).top == pytest.approx(top, abs=1e-9), done.warnings
    return True


def check_open(files, ref, out, layers, **options):
    """With every choice left open, the one file scores as the separate ones did."""
    done = roughevalkit.resolve(list(files), out, decide_at=1, **options)
    for wanted, found in _before_and_after(files, out, ref, list(layers), options):
        for measure in MEASURES:
            values = astuple(getattr(wanted, measure))
            assert astuple(getattr(found, measure)) == pytest.approx(values), done.warnings
        assert found.decision.value == pytest.approx(wanted.decision.value)
    return done
