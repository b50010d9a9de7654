"""Peak memory by the number of files in a folder, and `--jobs 2` against a serial run.

ROUGHEVALKIT_SHARED=FOLDER python benchmarks/folders.py [--words N]
"""

from __future__ import annotations

import argparse
import os
import sys
import tempfile
from pathlib import Path

import large_inputs
from processes import measure, measure_on_all_cores, program
from speed import Bench, check, counts

SIZES = (2, 20, 200)


def command(pair: list[Path], files: int) -> list[str | Path]:
    """Scores two folders of links to one pair of files."""
    folders = [path.with_name(f"{path.stem}-{files}") for path in pair]
    for folder, path in zip(folders, pair, strict=True):
        folder.mkdir()
        for number in range(files):
            os.link(path, folder / f"{number}{path.suffix}")
    return [program("roughevalkit"), "score", *folders, "--by", "label", "--format", "json"]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--words", type=int, default=25_000, help="the least words in a file")
    words = parser.parse_args().words
    if "ROUGHEVALKIT_SHARED" not in os.environ:
        parser.error("set ROUGHEVALKIT_SHARED to the public data")
    data = Path(os.environ["ROUGHEVALKIT_SHARED"], "data")
    with tempfile.TemporaryDirectory() as folder:
        pair = Bench(data, Path(folder), False, 1).build(large_inputs.treebanks, words)
        one = counts(measure([program("roughevalkit"), "score", *pair, "--format", "json"]))
        commands = {files: command(pair, files) for files in SIZES}
        print("| CoNLL-U files | Words | Processor time, peak memory |\n" + "| --- " * 3 + "|")
        for files in SIZES:
            run = measure(commands[files])
            due = {name: tuple(files * count for count in own) for name, own in one.items()}
            check(f"{files} files", counts(run), due)
            print(f"| {files} | {due['words'][2]:,} | {run} |", flush=True)
        one_job, two = (measure_on_all_cores([*commands[SIZES[-1]], "--jobs", n]) for n in "12")
    serial, shared = one_job.seconds, two.seconds
    if two.output != one_job.output:
        sys.exit("--jobs 2 gives other bytes than a serial run")
    print(
        f"\n{SIZES[-1]} files on {len(os.sched_getaffinity(0))} cores, by the clock: "
        f"{serial:.1f} s serial, {shared:.1f} s with --jobs 2, {serial / shared:.2f} times faster"
    )


if __name__ == "__main__":
    main()
