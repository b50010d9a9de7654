"""Runs a doubtful file through the library. It must give a sound result or be named in an error."""

import contextlib
import math
import re
import warnings
from pathlib import Path

import roughevalkit
from roughevalkit import InputError, OptionError
from roughevalkit.formats.rankings import read_rankings
from roughevalkit.problems import Log
from roughevalkit.render.campaign import campaign_report
from roughevalkit.scoring.result import rows_of

CORPORA = Path(__file__).parents[2] / "corpora"
_EASY = """<?xml version="1.0" encoding="UTF-8"?>
<DOCUMENT xmlns:xlink="http://www.w3.org/1999/xlink">
{}</DOCUMENT>
"""
_EASY_SENTENCE = """<E id="E{0}">
<Groupe type="GN" id="E{0}G1"><F id="E{0}F1">Le</F><F id="E{0}F2">{1}</F></Groupe>
<Groupe type="NV" id="E{0}G2"><F id="E{0}F3">est</F></Groupe>
<F id="E{0}F4">très</F>
<F id="E{0}F5">gris</F>
<Groupe type="GA" id="E{0}G3" from="E{0}F4" to="E{0}F5" choice="c" weight="0.7"/>
<Groupe type="GA" id="E{0}G4" from="E{0}F5" to="E{0}F5" choice="c" weight="0.3"/>
<relations>
<relation type="SUJ-V" id="E{0}R1">
<sujet xlink:href="E{0}G1"/><verbe xlink:href="E{0}G2"/></relation>
<relation type="ATB-SO" id="E{0}R2" choice="d" optional="true"><attribut xlink:href="E{0}F5"/>
<verbe xlink:href="E{0}F3"/><s-o valeur="sujet"/></relation>
</relations>
</E>
"""
_TRUTHS = {"chain": b"tea > coffee > cocoa > water\n", "vote": b"lake > forest = museum > zoo\n"}


def sample(name):
    """A sample's bytes. Long XML is cut to its first sentences, and EASy has no file."""
    if name == "easy":
        body = "".join(_EASY_SENTENCE.format(*pair) for pair in enumerate(["chat", "ciel"], 1))
        return _EASY.format(body).encode()
    if name in _TRUTHS:
        return _TRUTHS[name]
    data = (CORPORA / name).read_bytes()
    ends = [match.end() for match in re.finditer(b"</Sentence>", data)]
    return data[: ends[2]] + b"\n</Document>\n" if len(ends) > 3 else data


PAIRS = {
    "passage": ("french/hedging.xml", "french/reference.xml"),
    "passage with rival chunks": ("poster/hypothesis.xml", "poster/reference.xml"),
    "easy": ("easy", "easy"),
    "table": ("table/hypothesis.csv", "table/reference.csv"),
    "conllu": ("trees/first.conllu", "trees/reference.conllu"),
    "conllu n-best": ("trees/n-best.conllu", "trees/reference.conllu"),
    "columns": ("entities/both.conll", "entities/reference.conll"),
    "columns with alternatives": ("entities/alternatives.conll", "entities/reference.conll"),
    "doccano": ("json/doccano.jsonl", "json/doccano.jsonl"),
    "tags in JSON": ("json/tagger.jsonl", "json/doccano.jsonl"),
    "label studio": ("json/label-studio.json", "json/doccano.jsonl"),
    "apertium": ("readings/analyser.txt", "readings/reference.txt"),
    "cg3": ("readings/grammar.cg", "readings/reference.cg"),
}
RANKING_PAIRS = {
    "chains": ("rankings/predicted.txt", "rankings/truth.csv"),
    "ballots": ("rankings/ballots.txt", "chain"),
    "pairs": ("rankings/pairs.csv", "rankings/classes.csv"),
    "scores": ("rankings/run.csv", "rankings/relevance.csv"),
    "ranks": ("rankings/ensemble.csv", "rankings/truth.csv"),
    "preflib": ("rankings/outing.toi", "vote"),
}
_OPTIONS = [
    *({"match": match} for match in ("fuzzy", "include", "overlap", "barycenter")),
    *({"arguments": arguments} for arguments in ("as-written", "chunk")),
    {"ref_alternatives": "uncertain"},
    {"unlabelled": True},
    {"missing": "skip"},
    {"alt_unit": "sentence"},
    {"ignore_case": True},
    {"universe": 10**6},
    {"alpha": 0.2},
    {"strict": "IOB2"},
    {"separator": "|"},
    {"encoding": "windows-1252"},
]


@contextlib.contextmanager
def sound_or_refused(path):
    with warnings.catch_warnings():
        warnings.simplefilter("error")
        try:
            yield
        except (InputError, OptionError) as fault:
            assert str(path) in str(fault), f"the error does not name the file: {fault}"


def check_result(result):
    for by in (None, "label", "arguments"):
        for _, _, scores in rows_of(result, by):
            for name, found in scores.measures.items():
                low, high = (
                    (found.best, found.worst) if name == "error" else (found.worst, found.best)
                )
                assert 0 <= low <= high <= 1, found
                for middle in (found.expected, found.top):
                    assert low - 1e-9 <= middle <= high + 1e-9, found
            counts = scores.counts
            assert 0 <= counts.matched <= min(counts.hypothesis, counts.reference), counts
            assert 0 <= scores.alpha_tp.lower <= scores.alpha_tp.upper, scores.alpha_tp
            assert 0 <= scores.decision.matched <= scores.decision.decided, scores.decision


def is_ranking(path):
    try:
        return bool(read_rankings(path, None, Log()))
    except InputError:
        return False


def try_reading(path, **options):
    with sound_or_refused(path):
        is_refused = any(p.severity == "error" for p in roughevalkit.validate(path, **options))
        try:
            items = roughevalkit.read(path, **options).items()
        except InputError as fault:
            # `validate` checks ranking files too, which `read` does not take.
            is_refused |= "no known format" in str(fault) and is_ranking(path)
            assert is_refused, "validate passes a file that cannot be read"
            raise
        assert not is_refused, "a file is read although validate finds an error"
        assert "label" in items


def try_scoring(path, hyp, ref, random):
    """The file takes one of its four places, under a few options."""
    options = {
        k: v for some in random.sample(_OPTIONS, random.randrange(4)) for k, v in some.items()
    }
    options |= random.choice(
        [
            {"hyp": path, "ref": ref},
            {"hyp": hyp, "ref": path},
            {"hyp": hyp, "ref": ref, "alt_hyp": path},
            {"hyp": hyp, "ref": ref, "alt_ref": path},
        ]
    )
    with sound_or_refused(path):
        result = roughevalkit.score(**options, by="arguments")
        check_result(result)
        if random.random() < 0.3:
            _check_explanation(roughevalkit.explain(**options), result)
        if random.random() < 0.1:
            _check_campaign(options, result)


def _check_explanation(found, result):
    for name, layer in result.layers.items():
        assert math.isclose(found.result.layers[name].f.best, layer.f.best)
    assert set(found.items["status"]) <= {"matched", "wrong", "missed", "undecided"}
    assert len(found.widest()) <= len(found.picks)
    assert (found.confusions["count"] > 0).all()


def _check_campaign(options, result):
    rest = {name: value for name, value in options.items() if name not in ("hyp", "alt_hyp")}
    systems = {"one": options["hyp"], "other": options.get("alt_hyp", options["ref"])}
    found = roughevalkit.campaign(systems, **rest, resamples=5)
    for own in found.systems.values():
        check_result(own)
    by, reopened = ["layer", "label", "choices"], type(found).from_dict(found.to_dict())
    text = campaign_report(found, by).text("terminal")
    assert campaign_report(reopened, by).text("terminal") == text


def try_ranking(path, truth, random, **options):
    options |= random.choice([{}, {}, {"unranked": "last"}])
    with sound_or_refused(path):
        threshold = random.choice([None, None, "1"])
        found = roughevalkit.rank_consensus(path, threshold=threshold, **options)
        assert found.to_dict()["schema"]
        for own in found.queries.values():
            assert 0 <= own.alpha_star <= 1 + 1 / own.voters
            assert all(0 < pair.support <= 1 for pair in own.edges())
    for pair in (path, truth), (truth, path):
        with sound_or_refused(path):
            data = roughevalkit.rank_score(*pair, **options).to_dict()
            assert data["cr"] is None or -1 <= data["cr"] <= 1
            assert data["cp"] is None or 0 <= data["cp"] <= 1
