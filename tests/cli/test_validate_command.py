import json

import pytest

import roughevalkit

BROKEN = "sentence,start,end,label\n1,0,1,A\n1,x,2,B\n2,0,1,\n"
REPEATED = "sentence,label\n1,A\n1,A\n"


def test_a_sound_file(run, poster):
    ran = run("validate", poster[0])
    summary = f"{poster[0]}: passage, 1 sentence, 0 errors, 0 warnings\n"
    assert (ran.exit_code, ran.stdout) == (0, summary)


def test_every_problem_is_listed_with_its_line(run, write):
    path = write("bad.csv", BROKEN)
    problems = roughevalkit.validate(path)
    assert [problem.line for problem in problems] == [3, 4]
    ran = run("validate", path)
    summary = f"{path}: cannot be scored, 2 errors, 0 warnings"
    assert (ran.exit_code, ran.stdout.splitlines()) == (1, [*map(str, problems), "", summary])


def test_a_warning_on_standard_input_is_no_failure(run):
    ran = run("validate", "-", stdin=REPEATED)
    assert ran.exit_code == 0
    assert ran.stdout.endswith("<stdin>: table, 1 sentence, 0 errors, 1 warning\n")


def test_folders_are_walked(run, write, tmp_path):
    write("a.csv", BROKEN), write("deep/b.csv", REPEATED), write(".hidden", "?")
    ran = run("validate", tmp_path, "--format", "json")
    data = json.loads(ran.stdout)
    assert (ran.exit_code, data["errors"], data["warnings"]) == (1, 2, 1)
    assert [(file["format"], file["sentences"]) for file in data["files"]] == [
        (None, None),
        ("table", 1),
    ]
    assert [problem["line"] for problem in data["files"][0]["problems"]] == [3, 4]


@pytest.mark.parametrize("name", ["absent.csv", "."])
def test_an_unreadable_path_does_not_hide_the_next(run, tmp_path, poster, name):
    ran = run("validate", tmp_path / name, poster[0])
    assert ran.exit_code == 1
    assert ran.stdout.endswith("1 sentence, 0 errors, 0 warnings\n2 files: 1 error, 0 warnings\n")


def test_an_extension_that_promises_another_format_is_refused(run, poster, tmp_path):
    assert run("validate", poster[0], "-o", tmp_path / "problems.csv").exit_code == 2
