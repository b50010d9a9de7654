"""Rough sets on any DataFrame, and the classical measures on plain sets."""

from roughevalkit.rough.band import PrecisionBand
from roughevalkit.rough.measures import accuracy, error, f_measure, jaccard, precision, recall
from roughevalkit.rough.system import InformationSystem

__all__ = [
    "InformationSystem",
    "PrecisionBand",
    "accuracy",
    "error",
    "f_measure",
    "jaccard",
    "precision",
    "recall",
]
