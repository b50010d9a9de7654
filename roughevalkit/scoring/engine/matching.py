"""Largest one-to-one matchings along given edges, through scipy."""

from __future__ import annotations

import numpy as np

from roughevalkit.arrays import Ints, filled, ints, joined


def largest_matching(hyp: Ints, ref: Ints, hyp_size: int, ref_size: int) -> tuple[Ints, Ints]:
    """The pairs of one largest matching."""
    if not len(hyp):
        return hyp, ref
    from scipy.sparse import csr_array
    from scipy.sparse.csgraph import maximum_bipartite_matching

    places = (hyp.astype(np.int32), ref.astype(np.int32))
    matrix = csr_array((np.ones(len(hyp), dtype=bool), places), shape=(hyp_size, ref_size))
    partner = maximum_bipartite_matching(matrix, perm_type="column")
    paired = np.flatnonzero(partner >= 0)
    return paired, ints(partner[paired])


def largest_flow(hyp: Ints, ref: Ints, hyp_copies: Ints, ref_copies: Ints) -> tuple[Ints, Ints]:
    """The pairs of one largest matching, where each node may be used as often as it has copies."""
    from scipy.sparse import csr_array
    from scipy.sparse.csgraph import maximum_flow

    left = len(hyp_copies)
    source = left + len(ref_copies)
    sink = source + 1
    tails = joined([filled(left, source), hyp, np.arange(left, source)])
    heads = joined([np.arange(left), left + ref, filled(len(ref_copies), sink)])
    capacities = joined([hyp_copies, hyp_copies[hyp], ref_copies]).astype(np.int32)
    places = (tails.astype(np.int32), heads.astype(np.int32))
    network = csr_array((capacities, places), shape=(sink + 1, sink + 1))
    used = maximum_flow(network, source, sink).flow[:left, left:source].tocoo()
    return np.repeat(ints(used.row), used.data), np.repeat(ints(used.col), used.data)
