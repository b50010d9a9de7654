"""Each system's examples, and what is left of a campaign whose test set is secret."""

import base64
import json
import random
import re
import shlex

import pytest
from click.testing import CliRunner
from render_campaigns import tagged

import roughevalkit
from roughevalkit.campaigns.campaign import Campaign
from roughevalkit.campaigns.presentation import presented, withheld
from roughevalkit.cli import main
from roughevalkit.problems import split_warning
from roughevalkit.render.campaign import all_warnings, campaign_report


def columns(sentences, word="w"):
    """The nth word of sentence s, counted from 1, is `w{s}x{n}`."""
    return "".join(
        "".join(f"{word}{s}x{n} {tag}\n" for n, tag in enumerate(tags)) + "\n"
        for s, tags in enumerate(sentences, 1)
    )


def run(write, ref, systems, **options):
    files = {name: write(f"{name}.conll", columns(own)) for name, own in systems.items()}
    return roughevalkit.campaign(files, write("ref.conll", columns(ref)), resamples=5, **options)


def shown(campaign, name):
    return [own.passage[own.start : own.end] for own in campaign.examples[name].excerpts]


@pytest.mark.parametrize("seed", range(6))
def test_an_example_is_wrong_where_the_rival_is_right(write, seed):
    draw = random.Random(seed)
    ref = [draw.choices("ABC", k=3) for _ in range(8)]
    cells = ["A", "B", "C", "A|B"]
    systems = {
        name: [[x if draw.random() < 0.6 else draw.choice(cells) for x in own] for own in ref]
        for name in "pqr"
    }
    found = run(write, ref, systems, examples=8, separator="|")
    first, second, _ = found.systems
    for name, own in found.examples.items():
        assert own.rival == (second if name == first else first)
        lost = {
            f"w{s + 1}x{n}": (right, systems[name][s][n])
            for s, tags in enumerate(ref)
            for n, right in enumerate(tags)
            if systems[own.rival][s][n] == right and right not in systems[name][s][n]
        }
        assert [x.sentence for x in own.excerpts] == sorted({word[1] for word in lost})
        for word, excerpt in zip(shown(found, name), own.excerpts, strict=True):
            said = [x.marks[0].label.replace(" ", "") for x in (excerpt.right, *excerpt.given)]
            assert [sorted(x) for x in said] == [sorted(x) for x in lost[word]]
    assert Campaign.from_dict(json.loads(json.dumps(found.to_dict()))).examples == found.examples


def test_the_one_difference_among_many_shared_mistakes_is_found(write, monkeypatch):
    monkeypatch.setattr("roughevalkit.api.campaigns.SAMPLED_PER_EXAMPLE", 1)
    ref, shared = [["A", "A"]] * 50, [["B", "A"]] * 50
    found = run(write, ref, {"a": shared, "b": [*shared[:30], ["B", "B"], *shared[31:]]})
    assert (shown(found, "a"), shown(found, "b")) == ([], ["w31x1"])
    assert "No place was found where a is" in campaign_report(found, ["examples"]).text("markdown")


def test_a_weighted_system_is_taken_at_its_top_pick(write):
    ref = [["B-X", "I-X"], ["O", "B-Y"]]
    soft = [["B-X:0.9|O:0.1", "I-X:0.8|O:0.2"], ["O:1", "B-X:0.7|B-Y:0.3"]]
    found = run(write, ref, {"gold": ref, "soft": soft}, weighted=True)
    (excerpt,) = found.examples["soft"].excerpts
    assert (excerpt.right.text, excerpt.given[0].text) == ("Y [w2x1]", "X [w2x1]")


def test_a_rival_is_not_right_in_a_sentence_that_it_skips(write):
    ref = [["B-X"], ["B-X"], ["O"]]
    found = run(write, ref, {"short": ref[:2], "all": [["B-X"], ["O"], ["B-X"]]}, missing="skip")
    assert shown(found, "all") == ["w2x0"]


@pytest.mark.parametrize(("kind", "wanted"), [("accept", ["w1x0"]), ("uncertain", [])])
def test_only_an_accepted_alternative_is_sure_to_be_right(write, kind, wanted):
    systems = {"a": [["A"], ["A"]], "b": [["C"], ["A"]]}
    found = run(write, [["A|B"], ["A"]], systems, ref_alternatives=kind, separator="|")
    assert shown(found, "b") == wanted


def test_tables_have_examples_and_no_command():
    found = roughevalkit.campaign({"a": tagged(9, 1), "b": tagged(7, 3)}, tagged(10), resamples=5)
    own = found.examples["b"]
    assert ([x.sentence for x in own.excerpts], own.command) == (["7", "8"], None)
    assert len(presented(found, None, 1).examples["b"].excerpts) == 1


def test_the_command_has_the_settings_of_the_campaign(write, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name, tag in {"my run": "B-Y", "-best": "B-X", "ref": "B-X", "ref2": "B-X"}.items():
        write(f"{name}.conll", columns([[tag], ["B-Z"]]))
    write("map.csv", "Z,X\n")
    found = roughevalkit.campaign(
        ["my run.conll", "-best.conll"],
        "ref.conll",
        alt_ref="ref2.conll",
        alt_weights=(2, 1),
        label_map="map.csv",
        match="overlap",
        ignore_case=True,
        resamples=5,
    )
    assert found.examples["my run"].command == (
        "roughevalkit compare ./-best.conll 'my run.conll' --ref ref.conll --alt-ref ref2.conll "
        "--map map.csv --layer span --resamples 5 --ignore-case --match overlap "
        "--alt-weights 2.0,1.0 --all -o compare.html"
    )
    ran = CliRunner().invoke(main, shlex.split(found.examples["my run"].command)[1:])
    assert ran.exit_code == 0
    assert "w1x0" in (tmp_path / "compare.html").read_text(encoding="utf-8")


@pytest.mark.parametrize("examples", [-1, 1.5, "3", None])
def test_a_bad_number_of_examples_is_refused(examples):
    with pytest.raises(roughevalkit.OptionError, match="examples is"):
        roughevalkit.campaign({"a": tagged(1)}, tagged(1), examples=examples)


def test_a_secret_campaign_has_no_word_of_the_test_set(write):
    ref = [["B-X", "O"], ["B-Y", "O"], ["O", "B-X"]]
    text = columns(ref, "hush")
    files = {
        "right": text,
        "hedging": text.replace("B-Y", "B-X|B-Y"),
        "respelled": text.replace("hush1x1", "l'(hush").replace("B-Y", "O"),
        "unrelated": columns(ref * 9, "something_else_entirely"),
    }
    paths = {name: write(f"{name}.conll", own) for name, own in files.items()}
    paths["broken"] = write("broken.xml", "<DOCUMENT><hush1x0 hush1x1></DOCUMENT>")
    reference = write("ref.conll", text)

    def leaking(campaign):
        report = campaign_report(campaign, ["examples", "choices", "label"])
        texts = {name: report.text(name) for name in report.formats}
        for saved in re.findall(r"base64,([^\"]*)", texts["html"]):
            texts["html"] += base64.b64decode(saved).decode()
        texts["stderr"] = " ".join(all_warnings(campaign, every_layer=True))
        return {name for name, own in texts.items() if "hush" in own}

    full = roughevalkit.campaign(paths, reference, resamples=5)
    secret = roughevalkit.campaign(paths, reference, resamples=5, examples=0)
    assert {"html", "json", "csv", "terminal", "stderr"} <= leaking(full)
    assert leaking(secret) == set()
    assert presented(full, None, 0).to_dict() == secret.to_dict()
    assert any("token differs" in own for own in secret.systems["respelled"].warnings)
    with pytest.raises(roughevalkit.InputError, match="withheld") as raised:
        roughevalkit.campaign([paths["broken"]], reference, examples=0)
    assert "hush" not in str(raised.value)


@pytest.mark.parametrize(
    ("warning", "wanted"),
    [
        ("a (1).txt: odd (3 times: line 2 ')'; ...)", ("a (1).txt: odd", "3 times")),
        ("a: odd (--strict drops it) (line 7 'x')", ("a: odd (--strict drops it)", "line 7")),
        ("a: odd (4 times in 2 files: a/b:1 'x')", ("a: odd", "4 times in 2 files")),
        ("a: odd (\"l'(\" for 'x')", ("a: odd", "")),
        ("a: odd (word (column))", ("a: odd", "")),
        ("a: odd", ("a: odd", "")),
    ],
)
def test_a_warning_is_parted_from_what_it_found(warning, wanted):
    assert split_warning(warning) == wanted


def test_a_withheld_error_keeps_only_its_place():
    assert withheld("run.xml:12: bad word").startswith("run.xml:12: the reason is withheld")
    assert withheld("run.xml: starts with word at 10:30: odd").startswith("the reason")
