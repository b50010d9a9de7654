"""The stream of matched blocks, and the source rows that it leads back to."""

import pandas as pd
import pytest

from roughevalkit import read, score, validate
from roughevalkit.inputs.pairing import Pair
from roughevalkit.options import Options
from roughevalkit.problems import Log
from roughevalkit.scoring import blocks
from roughevalkit.scoring.engine import graph
from roughevalkit.scoring.pipeline import Pipeline


def matched_rows(hyp, ref, **options):
    options = Options(**options)
    pipeline = Pipeline("", *Pair("", [hyp], [ref]).load(options), options)
    for block in pipeline.blocks("item", Log()):
        own, other = block.hyp.everything, block.ref.everything
        left, right = block.pairs(own, other)
        hyp_rows = block.sources("hypothesis", own[left])[1].tolist()
        yield from zip(hyp_rows, block.sources("reference", other[right])[1].tolist(), strict=True)


@pytest.mark.parametrize("few_rows", [0, 32])
def test_a_match_is_a_pair_of_source_rows(monkeypatch, few_rows):
    monkeypatch.setattr(blocks, "ROWS_PER_BLOCK", 4)
    monkeypatch.setattr(blocks, "_ROWS_PER_LABEL", 0)
    monkeypatch.setattr(graph, "_FEW_ROWS", few_rows)

    def table(spans, seed):
        rows = [(s, "A", *span, c) for s in range(9) for c, span in enumerate(spans)]
        frame = pd.DataFrame(rows, columns=["sentence", "label", "start", "end", "choice"])
        return frame.sample(frac=1, random_state=seed, ignore_index=True)

    # Only the long span can take the reference's 4:5, and the first span comes by two routes.
    hyp, ref = table([(0, 1), (0, 1), (0, 5), (7, 8)], 0), table([(0, 1), (0, 2), (4, 5)], 1)
    pairs = list(matched_rows(hyp, ref, match="overlap"))
    assert len(pairs) == score(hyp, ref, match="overlap").layers["item"].counts.matched == 27
    assert len({right for _, right in pairs}) == 27
    for own, other in ((hyp.loc[left], ref.loc[right]) for left, right in pairs):
        assert own["sentence"] == other["sentence"]
        assert own["start"] < other["end"] and other["start"] < own["end"]


def test_what_was_read_never_goes_back_to_its_file(write):
    path, ref = write("hyp", "Ana B-per\n"), write("ref", "Ana B-PER\n")
    hyp = read(path)
    path.unlink()
    assert score(hyp, ref).layers["span"].f.best == 0
    assert score(hyp, ref, ignore_case=True).layers["span"].f.best == 1
    assert validate(hyp) == []
