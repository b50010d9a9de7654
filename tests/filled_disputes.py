"""Stands in for the person who fills in a disputes file."""

import csv
import io

import roughevalkit
from roughevalkit.render.agreement_disputes import disputes_csv


def filled_in(files, folder, decide, layers):
    """`decide` is given the number of a row and the row. Gives the path of the saved file."""
    text = disputes_csv(roughevalkit.agree(files, layers=layers, resamples=0))
    rows = list(csv.DictReader(io.StringIO(text.removeprefix("\ufeff"))))
    with (folder / "disputes.csv").open("w", newline="", encoding="utf-8") as saved:
        writer = csv.DictWriter(saved, list(rows[0]))
        writer.writeheader()
        writer.writerows(row | {"decision": decide(n, row)} for n, row in enumerate(rows))
    return folder / "disputes.csv"
