"""The figures that the paper publishes, and how far ours may lie from them.

Cheng, Rademaker, De Baets and Hüllermeier, "Predicting Partial Orders: Ranking with Abstention".
"""

from __future__ import annotations

from typing import NamedTuple


class Published(NamedTuple):
    cr: float
    cr_deviation: float
    single_cr: float
    """Without abstention."""
    single_deviation: float
    cp: float


TABLE_1 = {
    "breast": Published(0.330, 0.150, 0.318, 0.141, 0.578),
    "breast-w": Published(0.988, 0.014, 0.987, 0.015, 0.982),
    "horse-colic": Published(0.734, 0.135, 0.697, 0.142, 0.790),
    "credit-rating": Published(0.858, 0.062, 0.827, 0.065, 0.888),
    "credit-german": Published(0.610, 0.088, 0.568, 0.084, 0.741),
    "pima-diabetes": Published(0.684, 0.084, 0.666, 0.086, 0.819),
    "heart-statlog": Published(0.811, 0.102, 0.797, 0.101, 0.890),
    "hepatitis": Published(0.709, 0.292, 0.697, 0.271, 0.797),
    "ionosphere": Published(0.771, 0.174, 0.722, 0.190, 0.814),
    "kr-vs-kp": Published(0.992, 0.006, 0.980, 0.007, 0.991),
    "labor": Published(0.990, 0.049, 0.985, 0.060, 0.989),
    "mushroom": Published(1.000, 0.000, 1.000, 0.000, 0.808),
    "thyroid-disease": Published(0.890, 0.071, 0.883, 0.070, 0.928),
    "sonar": Published(0.684, 0.224, 0.575, 0.271, 0.575),
    "tic-tac-toe": Published(0.253, 0.127, 0.221, 0.120, 0.908),
    "vote": Published(0.981, 0.032, 0.976, 0.036, 0.913),
}
TABLE_2 = {
    "iris": Published(0.910, 0.062, 0.885, 0.068, 0.991),
    "wine": Published(0.940, 0.051, 0.921, 0.053, 0.988),
    "glass": Published(0.892, 0.039, 0.882, 0.042, 0.990),
    "vowel": Published(0.657, 0.019, 0.647, 0.019, 0.988),
    "vehicle": Published(0.858, 0.026, 0.854, 0.025, 0.992),
    "authorship": Published(0.941, 0.016, 0.910, 0.015, 0.989),
    "pendigits": Published(0.933, 0.002, 0.932, 0.002, 0.999),
    "segment": Published(0.938, 0.006, 0.934, 0.006, 0.998),
}
PUBLISHED = TABLE_1 | TABLE_2


def tolerances(name: str) -> dict[str, float]:
    """By figure. Table 1's completeness seems to be another ratio, and is only reported."""
    if name in TABLE_2:
        return {"cr": 0.03, "single_cr": 0.03, "cp": 0.015}
    if name == "labor":
        # A test fold has 5 or 6 rows, so one wrong pair moves its CR by a quarter or more.
        return {"cr": 0.10, "single_cr": 0.10}
    paper = TABLE_1[name]
    return {"cr": max(paper.cr_deviation, 0.015), "single_cr": max(paper.single_deviation, 0.015)}
