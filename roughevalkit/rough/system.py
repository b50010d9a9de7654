"""Pawlak's information system over a DataFrame."""

from __future__ import annotations

import warnings
from collections.abc import Hashable
from itertools import pairwise
from typing import TYPE_CHECKING, Any

import numpy as np

from roughevalkit.arrays import Mask, add_up, ints
from roughevalkit.errors import InputError
from roughevalkit.rough.band import PrecisionBand, precision_band
from roughevalkit.rough.circular import source_columns
from roughevalkit.rough.classes import decided, ratio
from roughevalkit.rough.decision_table import DecisionTable
from roughevalkit.rough.indiscernibility import (
    Attributes,
    class_codes,
    column_positions,
    value_codes,
)
from roughevalkit.rough.messages import some_of
from roughevalkit.rough.reducts import TOO_MANY
from roughevalkit.rough.settings import MissingValues, checked_beta, is_tolerant
from roughevalkit.rough.tally import Tally
from roughevalkit.rough.targets import Target, target_mask

if TYPE_CHECKING:
    import pandas as pd


class InformationSystem:
    """Objects (the rows, named by the index) described by attributes (the columns).

    Objects that agree on the chosen attributes are indiscernible, and form a class. Missing
    values agree with each other.

    In every method, `attributes` is a column name, a collection of them, or None for all.
    A `target` is a collection of index labels or a boolean mask. Sets of objects come back
    as a pandas Index, in the table's order. A `decision` is a column's name, and the default
    attributes are then all the others.

    With `beta` below 1, that share of a class speaks for all of it (Ziarko's variable precision).
    With `missing_values="any"`, a missing value matches every value (Kryszkiewicz's tolerance).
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

    def lower(
        self,
        target: Target,
        attributes: Attributes = None,
        *,
        beta: float = 1,
        missing_values: MissingValues = "own",
    ) -> pd.Index[Any]:
        """The lower approximation: the objects whose whole class is in the target."""
        mask = self._mask(target, attributes)
        return self._table.index[self._approximations(mask, attributes, beta, missing_values)[0]]

    def upper(
        self,
        target: Target,
        attributes: Attributes = None,
        *,
        beta: float = 1,
        missing_values: MissingValues = "own",
    ) -> pd.Index[Any]:
        """The upper approximation: the objects whose class meets the target."""
        mask = self._mask(target, attributes)
        return self._table.index[self._approximations(mask, attributes, beta, missing_values)[1]]

    def boundary(
        self,
        target: Target,
        attributes: Attributes = None,
        *,
        beta: float = 1,
        missing_values: MissingValues = "own",
    ) -> pd.Index[Any]:
        """The objects in the upper approximation but not in the lower."""
        mask = self._mask(target, attributes)
        lower, upper = self._approximations(mask, attributes, beta, missing_values)
        return self._table.index[upper & ~lower]

    def accuracy(
        self,
        target: Target,
        attributes: Attributes = None,
        *,
        beta: float = 1,
        missing_values: MissingValues = "own",
    ) -> float | None:
        """The accuracy of approximation α = |lower| / |upper|; None if the upper is empty."""
        mask = self._mask(target, attributes)
        lower, upper = self._approximations(mask, attributes, beta, missing_values)
        return ratio(int(lower.sum()), int(upper.sum()))

    def quality(
        self,
        target: Target,
        attributes: Attributes = None,
        *,
        beta: float = 1,
        missing_values: MissingValues = "own",
    ) -> float | None:
        """The share of the target that is in its lower approximation; None for an empty target."""
        mask = self._mask(target, attributes)
        lower, _ = self._approximations(mask, attributes, beta, missing_values)
        return ratio(int((lower & mask).sum()), int(mask.sum()))

    def membership(
        self,
        target: Target,
        attributes: Attributes = None,
        *,
        missing_values: MissingValues = "own",
    ) -> pd.Series[float]:
        """Rough membership: for each object, the share of its class that is in the target."""
        import pandas as pd

        tally = self._tally(self._mask(target, attributes), attributes, missing_values)
        inside = add_up(tally.owner, tally.size * tally.label, len(tally.members))
        shares = (inside / tally.neighbours)[tally.group]
        return pd.Series(shares, index=self._table.index.copy(), name="membership")

    def positive_region(
        self,
        decision: Hashable,
        attributes: Attributes = None,
        *,
        beta: float = 1,
        missing_values: MissingValues = "own",
    ) -> pd.Index[Any]:
        """The objects whose class agrees on the column `decision`."""
        tally = DecisionTable(self._table, decision, attributes, missing_values).tally()
        return self._table.index[tally.positive(checked_beta(beta))]

    def dependency(
        self,
        decision: Hashable,
        attributes: Attributes = None,
        *,
        beta: float = 1,
        missing_values: MissingValues = "own",
    ) -> float | None:
        """The share of the objects that are in the positive region; None with no object."""
        region = self.positive_region(
            decision, attributes, beta=beta, missing_values=missing_values
        )
        return ratio(len(region), len(self._table))

    def conflicts(
        self, decision: Hashable, attributes: Attributes = None, *, beta: float = 1
    ) -> list[pd.DataFrame]:
        """The rows of each class outside the positive region, with its rarest decision first.

        The likeliest slips lead: classes in which that decision has the smallest share.
        """
        return DecisionTable(self._table, decision, attributes, "own").conflicts(checked_beta(beta))

    def core(
        self,
        decision: Hashable,
        attributes: Attributes = None,
        *,
        missing_values: MissingValues = "own",
    ) -> list[Hashable]:
        """The attributes without which the positive region shrinks. Every reduct has them."""
        table = DecisionTable(self._table, decision, attributes, missing_values)
        return table.names(table.search().core())

    def reducts(
        self,
        decision: Hashable,
        attributes: Attributes = None,
        *,
        missing_values: MissingValues = "own",
    ) -> list[list[Hashable]]:
        """All minimal sets of attributes that keep the positive region.

        Where there are too many to search, it gives one, with a `UserWarning`.
        """
        table = DecisionTable(self._table, decision, attributes, missing_values)
        found = table.search().reducts()
        if not found.complete:
            warnings.warn(TOO_MANY, stacklevel=2)
        return list(map(table.names, found.sets))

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

    def _tally(self, mask: Mask, attributes: Attributes, missing_values: str) -> Tally:
        """With the label 1 inside the target, and 0 outside."""
        values = value_codes(self._table, column_positions(self._table, attributes))
        return Tally.of(values, ints(mask), is_tolerant(missing_values))

    def _approximations(
        self, mask: Mask, attributes: Attributes, beta: float, missing_values: str
    ) -> tuple[Mask, Mask]:
        tally, beta = self._tally(mask, attributes, missing_values), checked_beta(beta)
        inside = tally.label == 1
        lower, upper = tally.in_lower(beta) & inside, tally.in_upper(beta) & inside
        return tally.objects(lower), tally.objects(upper)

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
