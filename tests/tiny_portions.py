"""Sends small files through a job in many portions, and compares that with reading them whole."""

import contextlib
from unittest import mock

import pytest

from roughevalkit import RoughEvalError
from roughevalkit.files import stream
from roughevalkit.inputs import large_files
from roughevalkit.streaming import portions


@contextlib.contextmanager
def tiny_portions(size=300):
    """Gives a list, which gets the number of portions of each pair that was not read whole."""
    streamed, result = [], portions._Passes.result

    def counted(passes):
        found = result(passes)
        streamed.append(len(passes._skimmed[0]) + 1)
        return found

    with (
        mock.patch.object(stream, "CHUNK", max(size // 4, 64)),
        mock.patch.multiple(large_files, SMALL=0, SAMPLE=4 * size, portion_size=lambda *_: size),
        mock.patch.object(portions._Passes, "result", counted),
    ):
        yield streamed


def assert_close(found, wanted, path=""):
    """Sums of floats may round otherwise, and warnings may come in another order."""
    if isinstance(wanted, dict):
        assert list(found) == list(wanted), path
        for key, value in wanted.items():
            assert_close(found[key], value, f"{path}/{key}")
    elif path.endswith("warnings"):
        assert sorted(found) == sorted(wanted), set(found) ^ set(wanted)
    elif isinstance(wanted, list | tuple):
        assert len(found) == len(wanted), path
        for number, pair in enumerate(zip(found, wanted, strict=True)):
            assert_close(*pair, f"{path}/{number}")
    elif found != wanted:
        assert isinstance(wanted, float), (path, found, wanted)
        assert found == pytest.approx(wanted, abs=1e-12), path


def same_in_portions(run, size=300):
    """`run` gives a result with `to_dict`, or fails. Says whether it went in portions."""

    def outcome():
        try:
            return run().to_dict()
        except RoughEvalError as fault:
            return {"error": str(fault)}

    whole = outcome()
    with tiny_portions(size) as streamed:
        assert_close(outcome(), whole)
    return bool(streamed) and min(streamed) > 1
