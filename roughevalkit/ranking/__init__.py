"""Ranking with abstention: partial orders, their agreement, and the consensus of many.

After Cheng, Rademaker, De Baets and Hüllermeier, "Predicting Partial Orders: Ranking with
Abstention" (2010).
"""

from roughevalkit.ranking.curve_plots import plot_chain_rocs, plot_tradeoff
from roughevalkit.ranking.graphs import CycleError
from roughevalkit.ranking.hasse_plot import plot_hasse
from roughevalkit.ranking.measures import (
    Agreement,
    MeanAgreement,
    agreement,
    auc,
    c_index,
    kendall_tau,
    mean_agreement,
)
from roughevalkit.ranking.order import PartialOrder
from roughevalkit.ranking.preferences import Preferences, consensus

__all__ = [
    "Agreement",
    "CycleError",
    "MeanAgreement",
    "PartialOrder",
    "Preferences",
    "agreement",
    "auc",
    "c_index",
    "consensus",
    "kendall_tau",
    "mean_agreement",
    "plot_chain_rocs",
    "plot_hasse",
    "plot_tradeoff",
]
