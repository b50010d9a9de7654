"""What must hold of a written resolution, in every format."""

from dataclasses import astuple

import pytest

import roughevalkit

MEASURES = ("precision", "recall", "f")


def _scores(files, ref, layer, **options):
    result = roughevalkit.score(files[0], ref, alt_hyp=list(files[1:]), layers=layer, **options)
    return result.layers[layer]


def _rescored(out, ref, layer, options):
    kept = {name: x for name, x in options.items() if name not in ("alt_weights", "compete")}
    return _scores([out], ref, layer, **kept)


def check_bound(files, ref, out, layer, bound, measure="f", **options):
    """Scoring the pick `best` or `worst` gives that bound."""
    wanted = getattr(getattr(_scores(files, ref, layer, **options), measure), bound)
    done = roughevalkit.resolve(
        list(files), out, pick=bound, ref=ref, layer=layer, measure=measure, **options
    )
    found = getattr(_rescored(out, ref, layer, options), measure)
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
    wanted, found = _scores(files, ref, layer, **options), _rescored(out, ref, layer, options)
    for measure in MEASURES:
        top = getattr(wanted, measure).top
        assert getattr(found, measure).top == pytest.approx(top, abs=1e-9), done.warnings
    return True


def check_open(files, ref, out, layers, **options):
    """With every choice left open, the one file scores as the separate ones did."""
    done = roughevalkit.resolve(list(files), out, decide_at=1, **options)
    for layer in layers:
        wanted, found = _scores(files, ref, layer, **options), _rescored(out, ref, layer, options)
        for measure in MEASURES:
            values = astuple(getattr(wanted, measure))
            assert astuple(getattr(found, measure)) == pytest.approx(values), done.warnings
        assert found.decision.value == pytest.approx(wanted.decision.value)
    return done
