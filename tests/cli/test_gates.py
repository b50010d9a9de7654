"""Exit status 3 comes after the output, and a gate that cannot be tested never passes."""

import json

import pytest


@pytest.fixture
def tags(write):
    """A file of 40 sentences, in which the entities of some are found."""

    def save(name, found):
        lines = (f"w{n} {'B-A' if n in found else 'O'}\n\n" for n in range(40))
        return write(f"{name}.conll", "".join(lines))

    return save


@pytest.mark.parametrize(
    ("found", "gates", "failed"),
    [
        (range(10), ["worse"], ["worse"]),
        (range(10), ["worse", "broken"], ["worse", "broken"]),
        (range(10), [], []),
        (range(29), ["worse"], []),
        (range(1, 40), ["worse", "broken"], ["broken"]),
        (range(40), ["worse", "broken"], []),
    ],
)
def test_fail_on(run, tags, tmp_path, found, gates, failed):
    files = tags("old", range(30)), tags("new", found), "--ref", tags("ref", range(40))
    flags = [f"--fail-on={gate}" for gate in gates]
    ran = run("compare", *files, *flags, "--resamples", 200, "-o", tmp_path / "out.json")
    assert ran.exit_code == 3 * bool(failed)
    said = [line.split()[3] for line in ran.stderr.splitlines() if line.startswith("gate failed")]
    assert said == [f"{gate}:" for gate in failed]
    assert json.loads((tmp_path / "out.json").read_text())["layers"]["span"]["new_matched"] == len(
        found
    )
    assert ("but may not be behind" in ran.stderr) == (found == range(29))


def test_a_gate_tests_the_usual_layer_or_the_named_one(run, write):
    def table(name, label):
        return write(f"{name}.csv", f"sentence,layer,label\n1,other,{label}\n1,span,A\n")

    command = "compare", table("old", "A"), table("new", "B"), "--ref", table("ref", "A")
    for flags, status in (("", 0), ("other", 3), ("other span", 3), ("span", 0), ("spam", 2)):
        layers = [f"--layer={name}" for name in flags.split()]
        assert run(*command, "--fail-on", "broken", "--resamples", 20, *layers).exit_code == status


def test_skipping_sentences_is_no_way_to_pass(run, write):
    ref = write("ref.csv", "sentence,label\n1,A\n2,A\n")
    new = write("new.csv", "sentence,label\n1,A\n")
    ran = run("compare", ref, new, "--ref", ref, "--missing", "skip", "--fail-on", "worse")
    assert ran.exit_code == 3
    assert "gate failed: --fail-on worse: NEW and OLD cannot be compared" in ran.stderr


@pytest.mark.parametrize(
    ("weight", "floor", "status"),
    [
        (1, "a.b.f=0.5", 0),
        (1, "a.b.f=0.500001", 3),
        (1, "a.b.f.best=1", 0),
        (1, "a.b.f.expected=0.76", 3),
        (3, "a.b.f=1", 0),
        (3, "a.b.f.worst=0.6", 3),
        (0.5, "a.b.recall=0.6", 3),
    ],
)
def test_fail_under(run, write, weight, floor, status):
    rows = f"1,a.b,A,,\n2,a.b,A,c,{weight}\n2,a.b,B,c,1\n"
    hyp = write("hyp.csv", "sentence,layer,label,choice,weight\n" + rows)
    ref = write("ref.csv", "sentence,layer,label\n1,a.b,A\n2,a.b,A\n")
    ran = run("score", hyp, ref, "--fail-under", floor, "--fail-under", "a.b.precision=0.1")
    assert ran.exit_code == status
    assert "Signature" in ran.stdout
    assert ran.stderr.count(f"gate failed: --fail-under {floor}: the ") == bool(status)


def test_a_ranked_hypothesis_is_gated_on_its_first_pick_and_a_vote_is_not(run, write):
    right, wrong = (write(f"{x}.csv", f"sentence,label\n1,{x}\n") for x in "AB")
    command = "score", right, right, "--alt-hyp", wrong, "--fail-under", "item.f=1"
    assert run(*command, "--alt-hyp", right).exit_code == 3
    assert run(*command, "--ranked").exit_code == 0
    assert run(*command, "--alt-weights", "2,1").exit_code == 0


@pytest.mark.parametrize(
    ("floor", "message"),
    [
        ("iten.f=0", "no layer 'iten' was scored; there are 'item'"),
        ("item.f=88", "give a share from 0 to 1"),
        ("item.f=0.8%", "give a share from 0 to 1"),
        ("item.f=nan", "give a share from 0 to 1"),
        ("item.f=-0.1", "give a share from 0 to 1"),
        ("item.f1=0.5", "write as in las.f=0.88"),
        ("item.f.bets=0.5", "write as in las.f=0.88"),
        ("f=0.5", "write as in las.f=0.88"),
        ("item.f", "write as in las.f=0.88"),
        ("item.accuracy=0.5", "accuracy needs --universe"),
        ("item.error=0.1", "write item.accuracy=0.9"),
    ],
)
def test_a_floor_that_cannot_be_tested_is_wrong_usage(run, tables, floor, message):
    ran = run("score", *tables, "--fail-under", floor)
    assert (ran.exit_code, ran.stdout) == (2, "")
    assert message in ran.stderr
