import random

import pytest
from click.testing import CliRunner

from roughevalkit.cli import main


@pytest.fixture
def run():
    return lambda *words: CliRunner().invoke(main, list(map(str, words)), catch_exceptions=False)


@pytest.fixture
def folders(write, tmp_path, monkeypatch):
    """Relative folders of weighted choices, with repeated rows, a lacking file and a stray one."""
    rng = random.Random(0)
    for number in range(9):
        hyp, ref = ["sentence,start,end,label,choice,weight"], ["sentence,start,end,label"]
        for at in range(6):
            ref.append(f"s,{at},{at + 1},{rng.choice('ABCD')}")
            for label in rng.sample("ABCD", 3):
                hyp.append(f"s,{at},{at + 1},{label},c{at},{rng.random() + 0.1}")
        write(f"ref/{number}.csv", "\n".join([*ref, ref[-1]]))
        write(f"hyp/{number if number != 7 else 'stray'}.csv", "\n".join(hyp))
    monkeypatch.chdir(tmp_path)
    return "hyp", "ref"
