"""Tables of scores as people write them."""

import pandas as pd
import pytest

from roughevalkit import InputError, campaign_from_scores

DUE = {"a": {"x": 85.3, "y": 70}, "b": {"x": 80, "y": None}}


def scores(found):
    return {name: own.scores for name, own in found.systems.items()}


@pytest.mark.parametrize(
    ("text", "options"),
    [
        ("system,task,score\na,x,85.3\na,y,70\nb,x,80\n", {}),
        (
            "Run;Seed;score\na;x;85,3\na;y;70\nb;x;80\nb;y;\n",
            {"rename": ["run=system", "seed=task"]},
        ),
        ('Results\n,x,y\na,"85,3",70\nb,80,\n', {"wide": True}),
        ("x\tsystem\ty\n85.3\ta\t70\n80\tb\tn/a\n", {"wide": True, "na": "n/a"}),
        ("id,model,x,y,size\n1,a,85.3,70,7B\n2,b,80,,1B\n", {"wide": True, "ignore": "id,Size"}),
        ("model,x,y,Avg.,z\na,85.3,70,77.65,\nb,80,,80,\nc,,,,\n", {"wide": True}),
    ],
)
def test_layouts(write, text, options):
    assert scores(campaign_from_scores(write("t.csv", text), **options)) == DUE


def test_data_frames():
    wide = pd.DataFrame(DUE).T
    long = wide.rename_axis(index="system", columns="task").stack().rename("score")
    for table in (wide, wide.rename_axis("model"), wide.reset_index()):
        assert scores(campaign_from_scores(table, wide=True)) == DUE
    for table in (long.to_frame(), long.reset_index(), long.reset_index().iloc[[1, 0, 2]]):
        assert scores(campaign_from_scores(table)) == DUE
    with pytest.raises(InputError, match="first column, 'x', holds numbers"):
        campaign_from_scores(wide.reset_index(drop=True), wide=True)


@pytest.mark.parametrize(
    ("row", "message"),
    [
        ("a,1,2", "'a' on 'x' is also on line 2"),
        ("b,n/a,2", "'n/a' of 'b' on 'x' is not a number; .* --na='n/a'"),
        ("b,1,-", "'-' of 'b' on 'y' is not a number"),
        ("b,inf,2", "not a number"),
        ("b,85.3%,2", "percent sign"),
        ("b,85.3 ± 0.2,2", "holds a spread"),
        ("b,85.3*,2", "not a plain number"),
        ("b,85,3,2", "4 cells"),
        ('b,"1,500",2', "decimals or thousands"),
        ("b,1e300,2", "use a larger unit"),
        ("b,101,2", "outside --range 0,100"),
        (",1,2", "system is blank"),
    ],
)
def test_an_error_has_its_line(write, row, message):
    with pytest.raises(InputError, match=f"t.csv:3: .*{message}"):
        path = write("t.csv", f"model,x,y\na,1,2\n{row}\n")
        campaign_from_scores(path, wide=True, score_range=(0, 100))


@pytest.mark.parametrize(
    ("text", "wide", "message"),
    [
        ("model,task,score\na,x,1\n", False, "lacks 'system'; .* --rename OLD=system"),
        ("system,task,score\na,x,1\n", True, "drop --wide"),
        ("system,task,score\n", False, "has no score"),
        ("model,x\na,\n", True, "has no score"),
        ("model,org,x\na,acme,1\n", True, "--ignore COLUMN"),
        ("model,x,X\na,1,1\n", True, "two columns"),
    ],
)
def test_the_wrong_layout(write, text, wide, message):
    with pytest.raises(InputError, match=message):
        campaign_from_scores(write("t.csv", text), wide=wide)


@pytest.mark.parametrize(
    ("text", "warning"),
    [
        ("m,x,y\na,1,\nb,2,", "task has no score at all, and is left out (line 2 'y')"),
        ("m,x,y\na,1,2\nb,,", "system has no score at all, and is left out (line 3 'b')"),
        ("m,x,Average ⬆️\na,1,1\nb,2,2", "summary of the tasks is left out"),
        ("m,x,y,GLUE\na,10,20,15\nb,31,20,25.5\nc,40,60,50", "looks like a mean of others"),
        ("m,x,y,z\na,80,70,0.8\nb,81,75,0.7", "task's scores are of another size"),
        ("m,x,y\na,80,70\nb,81,75\nc,0.8,0.7", "system's scores are of another size"),
        ("m,x,y\nBERT,1,2\nbert,2,1", "look alike are different systems"),
        ("a,1.5,2.5\nb,2,1", "the header holds numbers"),
    ],
)
def test_warnings(write, text, warning):
    (found,) = campaign_from_scores(write("t.csv", text), wide=True).warnings
    assert warning in found
