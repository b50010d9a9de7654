"""The engine's shortcut for certain items gives what the whole engine gives."""

import random
from unittest import mock

import pytest
from long_corpora import as_file, columns, conllu, jsonl, random_text, recut, xml
from seeds import seeds

from roughevalkit import score
from roughevalkit.scoring.engine.certain import PlainMatch
from roughevalkit.scoring.pipeline import Pipeline

OPTIONS = [{}, {"unlabelled": True}, {"ignore_case": True, "alpha": 0.3}, {"universe": 900}]


@pytest.mark.parametrize("writer", [conllu, columns, xml, jsonl])
def test_seeded_files(write, writer):
    for seed in seeds(4):
        rng = random.Random(seed)
        text = random_text(rng, 8)
        hyp = as_file(writer(rng, text if writer is jsonl else recut(rng, text)))
        hyp = hyp.replace("\tY\t", "\tx\t").replace("LOC", "per").replace("NV", "gn")
        files = write("hyp", hyp), write("ref", as_file(writer(rng, text)))
        with mock.patch.object(PlainMatch, "of", wraps=PlainMatch.of) as shortcut:
            quick = score(*files, **OPTIONS[seed % 4])
        with mock.patch.object(Pipeline, "plain_match", return_value=None):
            assert quick.to_dict() == score(*files, **OPTIONS[seed % 4]).to_dict()
        assert shortcut.called
