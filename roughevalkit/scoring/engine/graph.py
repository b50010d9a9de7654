"""Which hypothesis items can match which reference items, and the largest matchings."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from roughevalkit.arrays import (
    Index,
    Ints,
    Mask,
    connect,
    count,
    dense,
    filled,
    joined,
    marked,
    number_rows,
    rank_in_group,
)
from roughevalkit.scoring.engine.matching import largest_flow, largest_matching

# An item that occurs m times against one that occurs n times makes m * n edges. In clusters with
# more rows than this, repeats are merged first.
_FEW_ROWS = 32


@dataclass(frozen=True, eq=False)
class Rows:
    """Occurrences of one side's items, each in a cluster."""

    item: Ints
    cluster: Ints

    def __len__(self) -> int:
        return len(self.item)

    def take(self, rows: Ints | Mask) -> Rows:
        return Rows(self.item[rows], self.cluster[rows])

    def distinct(self) -> tuple[Rows, Ints]:
        """The rows without repeats, and where each row is among them."""
        number, first = number_rows(self.cluster, self.item)
        return self.take(first), number


@dataclass(frozen=True, eq=False)
class Graph:
    """The possible matches. A cluster is a set of items connected by them.

    In most clusters every hypothesis item matches every reference item, so that the size of a
    largest matching is the smaller of two counts. The other clusters are called tangled, and only
    they keep their edges. Under `--match overlap`, say, the spans 0-2 and 2-4 against 1-3 and 3-5
    are tangled: all four are connected, but 0-2 does not match 3-5.
    """

    hyp_cluster: Ints
    ref_cluster: Ints
    """By item: its cluster when it stands on that side."""
    tangled: Mask
    """By cluster."""
    edge_hyp: Ints
    edge_ref: Ints
    """The pairs of items that match, in tangled clusters only."""

    @classmethod
    def of_keys(cls, key: Ints, keys: int) -> Graph:
        """Items match when their keys, numbered from 0, are equal."""
        return cls(key, key, np.zeros(keys, dtype=bool), filled(0, 0), filled(0, 0))

    @classmethod
    def of_edges(cls, hyp: Ints, ref: Ints, hyp_items: int, ref_items: int) -> Graph:
        """Items match along the edges, which must be distinct."""
        hyp_cluster, ref_cluster, clusters = connect(hyp, ref, hyp_items, ref_items)
        possible = count(hyp_cluster, clusters) * count(ref_cluster, clusters)
        tangled = count(hyp_cluster[hyp], clusters) < possible
        kept = tangled[hyp_cluster[hyp]]
        return cls(hyp_cluster, ref_cluster, tangled, hyp[kept], ref[kept])

    @property
    def clusters(self) -> int:
        return len(self.tangled)

    def hyp_rows(self, items: Ints) -> Rows:
        return Rows(items, self.hyp_cluster[items])

    def ref_rows(self, items: Ints) -> Rows:
        return Rows(items, self.ref_cluster[items])

    @cached_property
    def _neighbours(self) -> Index:
        return Index(self.edge_hyp, len(self.hyp_cluster))

    @property
    def degrees(self) -> Ints:
        """By hypothesis item, the number of its edges: 0 outside tangled clusters."""
        return self._neighbours.sizes

    def tangled_edges(self, hyp: Rows, ref: Rows) -> tuple[Ints, Ints]:
        """The pairs of rows that match in tangled clusters.

        The rows may number their clusters anew, as branches do. A pair must share that number.
        """
        hyp_row, edge = self._neighbours.join(hyp.item)
        key, first = number_rows(
            joined([hyp.cluster[hyp_row], ref.cluster]), joined([self.edge_ref[edge], ref.item])
        )
        pair, ref_row = Index(key[len(edge) :], len(first)).join(key[: len(edge)])
        return hyp_row[pair], ref_row

    def edges(self, hyp: Rows, ref: Rows) -> tuple[Ints, Ints]:
        """All the pairs of rows that match."""
        plain = np.flatnonzero(~self.tangled[hyp.cluster])
        position, plain_ref = Index(ref.cluster, self.clusters).join(hyp.cluster[plain])
        tangled_hyp, tangled_ref = self.tangled_edges(hyp, ref)
        return joined([plain[position], tangled_hyp]), joined([plain_ref, tangled_ref])

    def matchable(self, hyp: Rows, ref: Rows) -> tuple[Mask, Mask]:
        """For the rows of each side, whether some row of the other side matches."""
        hyp_can = (marked(self.clusters, ref.cluster) & ~self.tangled)[hyp.cluster]
        ref_can = (marked(self.clusters, hyp.cluster) & ~self.tangled)[ref.cluster]
        if len(self.edge_hyp):
            hyp_in, ref_in = (
                marked(len(of_item), rows.item)
                for rows, of_item in ((hyp, self.hyp_cluster), (ref, self.ref_cluster))
            )
            present = hyp_in[self.edge_hyp] & ref_in[self.edge_ref]
            hyp_can |= marked(len(hyp_in), self.edge_hyp[present])[hyp.item]
            ref_can |= marked(len(ref_in), self.edge_ref[present])[ref.item]
        return hyp_can, ref_can

    def matched(self, hyp: Rows, ref: Rows, tangled: Mask) -> Ints:
        """The size of a largest one-to-one matching in each of the rows' clusters.

        `tangled` describes those clusters, which need not be numbered as the graph's are.
        """
        size = np.minimum(count(hyp.cluster, len(tangled)), count(ref.cluster, len(tangled)))
        if tangled.any():
            hyp, ref = hyp.take(tangled[hyp.cluster]), ref.take(tangled[ref.cluster])
            paired, _ = self._match_tangled(hyp, ref)
            size = np.where(tangled, count(hyp.cluster[paired], len(tangled)), size)
        return size

    def pairs(self, hyp: Rows, ref: Rows) -> tuple[Ints, Ints]:
        """The pairs of rows in one largest one-to-one matching."""
        has_partner = rank_in_group(hyp.cluster) < count(ref.cluster, self.clusters)[hyp.cluster]
        plain = np.flatnonzero(has_partner & ~self.tangled[hyp.cluster])
        hyp_row, ref_row = self._match_tangled(hyp, ref)
        plain_ref = Index(ref.cluster, self.clusters).deal(hyp.cluster[plain])
        return joined([plain, hyp_row]), joined([plain_ref, ref_row])

    def _match_tangled(self, hyp: Rows, ref: Rows) -> tuple[Ints, Ints]:
        """The pairs of rows in one largest matching of the tangled clusters."""
        if max(count(rows.cluster, 1).max() for rows in (hyp, ref)) > _FEW_ROWS:
            (hyp_once, hyp_number), (ref_once, ref_number) = hyp.distinct(), ref.distinct()
            if len(hyp_once) + len(ref_once) < len(hyp) + len(ref):
                left, right = self.tangled_edges(hyp_once, ref_once)
                hyp_copies, ref_copies = Index(hyp_number, 0), Index(ref_number, 0)
                left, right = largest_flow(left, right, hyp_copies.sizes, ref_copies.sizes)
                return hyp_copies.deal(left), ref_copies.deal(right)
        return largest_matching(*self.tangled_edges(hyp, ref), len(hyp), len(ref))

    def with_unions(self, hyp: Ints, ref: Ints, union: Ints, member: Ints) -> Graph:
        """Add unions: reference items that match whatever any of their members matches.

        `union` and `member` are pairs of a union, counted from 0, and an item in it. The unions are
        numbered after the other reference items. `hyp` and `ref` are the other items in use.
        Only the clusters that hold a member are rebuilt.
        """
        unions = int(union.max()) + 1
        touched = marked(self.clusters, self.ref_cluster[member])
        hyp = np.flatnonzero(marked(len(self.hyp_cluster), hyp) & touched[self.hyp_cluster])
        ref = np.flatnonzero(marked(len(self.ref_cluster), ref) & touched[self.ref_cluster])
        # In a cluster that is not tangled, all members have the same partners, so one is enough.
        cluster = self.ref_cluster[member]
        _, needed = number_rows(union, cluster, np.where(self.tangled[cluster], member, -1))
        union, member = union[needed], member[needed]
        hyp_row, ref_row = self.edges(self.hyp_rows(hyp), self.ref_rows(joined([ref, member])))
        ref_row = joined([np.arange(len(ref)), len(ref) + union])[ref_row]
        _, distinct = number_rows(hyp_row, ref_row)
        local = Graph.of_edges(hyp_row[distinct], ref_row[distinct], len(hyp), len(ref) + unions)

        ref = joined([ref, len(self.ref_cluster) + np.arange(unions)])
        hyp_cluster = self.hyp_cluster.copy()
        hyp_cluster[hyp] = self.clusters + local.hyp_cluster
        ref_cluster = np.concatenate([self.ref_cluster, filled(unions, 0)])
        ref_cluster[ref] = self.clusters + local.ref_cluster
        untouched = ~touched[self.hyp_cluster[self.edge_hyp]]
        return Graph(
            hyp_cluster,
            ref_cluster,
            np.concatenate([self.tangled & ~touched, local.tangled]),
            joined([self.edge_hyp[untouched], hyp[local.edge_hyp]]),
            joined([self.edge_ref[untouched], ref[local.edge_ref]]),
        )

    def untangle(self, rows: Rows, is_ref: Mask, tangled: Mask) -> tuple[Ints, Mask]:
        """Find the tangled clusters again, among only the items that are in these rows.

        Once a pick has removed an item, its cluster may fall apart, or be tangled no more. Gives
        the new cluster of each row, and which of the new clusters are tangled.
        """
        hyp = np.flatnonzero(tangled[rows.cluster] & ~is_ref)
        ref = np.flatnonzero(tangled[rows.cluster] & is_ref)
        (hyp_once, hyp_number), (ref_once, ref_number) = (
            rows.take(side).distinct() for side in (hyp, ref)
        )
        edges = self.tangled_edges(hyp_once, ref_once)
        local = Graph.of_edges(*edges, len(hyp_once), len(ref_once))
        cluster = rows.cluster.copy()
        cluster[hyp] = len(tangled) + local.hyp_cluster[hyp_number]
        cluster[ref] = len(tangled) + local.ref_cluster[ref_number]
        still_tangled = np.concatenate([np.zeros(len(tangled), dtype=bool), local.tangled])
        numbers, first = dense(cluster)
        return numbers, still_tangled[cluster[first]]
