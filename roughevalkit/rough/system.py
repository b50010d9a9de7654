"""Pawlak's information system over a DataFrame."""

from __future__ import annotations

import warnings
from itertools import pairwise
from typing import TYPE_CHECKING, Any

import numpy as np

from roughevalkit.arrays import Mask
from roughevalkit.errors import InputError
from roughevalkit.rough.band import PrecisionBand, precision_band
from roughevalkit.rough.circular import source_columns
from roughevalkit.rough.classes import approximations, decided, ratio
from roughevalkit.rough.indiscernibility import Attributes, class_codes
from roughevalkit.rough.messages import some_of
from roughevalkit.rough.targets import Target, target_mask

if TYPE_CHECKING:
    import pandas as pd


class InformationSystem:
    """Objects (the rows, named by the index) described by attributes (the columns).

    Objects that agree on the chosen attributes are indiscernible, and form a class. Missing
    values agree with each other.

    In every method, `attributes` is a column name, a collection of them, or None for all.
    A `target` is a collection of index labels or a boolean mask. Sets of objects come back
    as a pandas Index, in the table's order.
    """

    def __init__(self, frame: pd.DataFrame) -> None:
        import pandas as pd

        if not isinstance(frame, pd.DataFrame):
            raise InputError(
                f"an information system needs a pandas DataFrame, not {type(frame).__name__}"
            )
        if repeated := _repeated(frame.index):
            raise InputError(
                f"the index names the objects, but it repeats {some_of(repeated)}; "
                "frame.reset_index(drop=True) numbers the rows instead"
            )
        if repeated := _repeated(frame.columns):
            raise InputError(
                f"the columns name the attributes, but they repeat {some_of(repeated)}; "
                "rename or drop the repeats"
            )
        self._table = frame.copy()

    def __repr__(self) -> str:
        objects, attributes = self._table.shape
        return f"<InformationSystem: {objects} objects, {attributes} attributes>"

    @property
    def table(self) -> pd.DataFrame:
        """The system's own copy of the frame."""
        return self._table

    def partition(self, attributes: Attributes = None) -> list[pd.Index[Any]]:
        """The classes of indiscernible objects, in the order of their first rows."""
        classes = class_codes(self._table, attributes)
        grouped = self._table.index[np.argsort(classes, kind="stable")]
        edges = [0, *np.bincount(classes).cumsum().tolist()]
        return [grouped[start:end] for start, end in pairwise(edges)]

    def lower(self, target: Target, attributes: Attributes = None) -> pd.Index[Any]:
        """The lower approximation: the objects whose whole class is in the target."""
        lower, _ = self._approximations(self._mask(target, attributes), attributes)
        return self._table.index[lower]

    def upper(self, target: Target, attributes: Attributes = None) -> pd.Index[Any]:
        """The upper approximation: the objects whose class meets the target."""
        _, upper = self._approximations(self._mask(target, attributes), attributes)
        return self._table.index[upper]

    def boundary(self, target: Target, attributes: Attributes = None) -> pd.Index[Any]:
        """The objects in the upper approximation but not in the lower."""
        lower, upper = self._approximations(self._mask(target, attributes), attributes)
        return self._table.index[upper & ~lower]

    def accuracy(self, target: Target, attributes: Attributes = None) -> float | None:
        """The accuracy of approximation α = |lower| / |upper|; None for an empty target."""
        lower, upper = self._approximations(self._mask(target, attributes), attributes)
        return ratio(int(lower.sum()), int(upper.sum()))

    def quality(self, target: Target, attributes: Attributes = None) -> float | None:
        """The quality of approximation |lower| / |target|; None for an empty target."""
        mask = self._mask(target, attributes)
        lower, _ = approximations(class_codes(self._table, attributes), mask)
        return ratio(int(lower.sum()), int(mask.sum()))

    def membership(self, target: Target, attributes: Attributes = None) -> pd.Series[float]:
        """Rough membership: for each object, the share of its class that is in the target."""
        import pandas as pd

        mask = self._mask(target, attributes)
        classes = class_codes(self._table, attributes)
        shares = np.bincount(classes, weights=mask) / np.bincount(classes)
        return pd.Series(shares[classes], index=self._table.index.copy(), name="membership")

    def decision(self, attributes: Attributes = None) -> float | None:
        """The decision D: the share of the classes that hold one object; None with no class."""
        classes = class_codes(self._table, attributes)
        return ratio(int(decided(classes).sum()), len(np.bincount(classes)))

    def precision_band(
        self, hypothesis: Target, reference: Target, attributes: Attributes = None
    ) -> PrecisionBand:
        """Paroubek and Tannier's band for precision when indiscernible objects count as equal.

        The band is no guarantee: the result gives the true value and says whether it is inside.
        Objects in neither the hypothesis nor the reference play no part.
        """
        return precision_band(
            class_codes(self._table, attributes),
            self._mask(hypothesis, attributes, "hypothesis"),
            self._mask(reference, attributes, "reference"),
        )

    def _approximations(self, mask: Mask, attributes: Attributes) -> tuple[Mask, Mask]:
        return approximations(class_codes(self._table, attributes), mask)

    def _mask(self, target: Target, attributes: Attributes, role: str = "target") -> Mask:
        """Public methods call this directly, so that a warning points at their caller."""
        mask = target_mask(self._table.index, target, role)
        name = getattr(target, "name", None)
        if attributes is None and (columns := list(source_columns(self._table, mask, name))):
            warnings.warn(
                f"the {role} follows from the column {some_of(columns)}, and `attributes` is "
                "every column by default, so the approximation is bound to be exact; "
                "list the attributes to use",
                stacklevel=3,
            )
        return mask


def _repeated(labels: pd.Index[Any]) -> list[Any]:
    return [] if labels.is_unique else labels[labels.duplicated()].unique().tolist()
