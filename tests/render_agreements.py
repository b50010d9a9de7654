"""Results of `agree` with chosen figures, so that a test of a report needs no data behind them."""

import numpy as np

from roughevalkit.agreement.disputes import Bundle, Disputes
from roughevalkit.agreement.figures import (
    AnnotatorAgreement,
    Approximation,
    Bounds,
    Coefficient,
    Confusion,
    Dispute,
    Documents,
    LabelAgreement,
    LayerAgreement,
    Mark,
    Pairs,
    Reading,
)
from roughevalkit.agreement.result import AgreementResult
from roughevalkit.agreement.settings import AgreementSettings
from roughevalkit.scoring.inputs_read import InputRead

NO_RATINGS = "spans are no ratings"
NO_ALPHA = Bounds(None, None, reason=NO_RATINGS)
ALPHA = Bounds(0.85, 0.85, interval=(0.81, 0.9))


def layer(names="abc", alpha=ALPHA, labels=("PER", "LOC"), files=("one.json",) * 40):
    """The later a name, the lower its F against the others."""
    first, second = np.triu_indices(len(names), 1)
    f, ones = np.linspace(0.5, 1, len(first)), np.ones(len(first), int)
    rated = alpha.worst is not None
    other = Coefficient(0.7, (0.6, 0.8)) if rated else Coefficient(None, reason=alpha.reason)
    kappa = f - 0.1 if rated else f * np.nan
    each, numbers = np.ones(len(files), int), [f"d{n}" for n in range(len(files))]
    return LayerAgreement(
        unit="document",
        units=len(files),
        f=Bounds(0.75, 0.75, interval=(0.7, 0.8)),
        approximation=Approximation(30, 50, (0.5, 0.7)),
        alpha=alpha,
        fleiss=other,
        ac1=other,
        pairs=Pairs(list(names), first, second, 9 * ones, f, f, ones > 0, kappa, NO_RATINGS),
        labels={name: LabelAgreement(3, 5 + n, alpha) for n, name in enumerate(labels)},
        annotators={
            name: AnnotatorAgreement(9, 9, 0.9 - 0.6 * n / len(names))
            for n, name in enumerate(names)
        },
        confusions=[Confusion(name, "(nothing)", 7) for name in labels],
        documents=Documents(files, numbers, 2 * each, each, 2 * each, each * 0.5),
    )


def dispute(voters="abc", label="PER", words="Ana Silva", number=0):
    """The first voter marks the words, and the others nothing."""
    end = 4 + len(words)
    share = 1 / len(voters)
    readings = (
        Reading("(nothing)", tuple(voters[1:]), 1 - share, ()),
        Reading(f"{label} [{words}]", tuple(voters[:1]), share, (Mark(label, 4, end),)),
    )
    return Dispute(f"x{number}", "span", "one.json", "d0", f"Ask {words}\nnow.", 4, end, readings)


class GivenDisputes(Disputes):
    def __init__(self, disputes):
        self.disputes = disputes

    def leads(self, layer):
        return [{0.5: len(self.disputes)}]

    def bundles(self, quotas, workers, tell):
        for layer, most in quotas[0].items():
            own = [dispute._replace(layer=layer) for dispute in self.disputes[:most]]
            yield Bundle(layer, 0.5, max(len(x.readings) for x in own), own.copy)


def agreement(layers, disputes=(), warnings=()):
    """Every layer has these disputes. With None, a look at them fails the test."""
    names = sorted(next(iter(layers.values())).annotators)
    read = {"side": "annotator", "format": "table", "layout": {}, "files": 1, "sentences": 40}
    return AgreementResult(
        signature="roughevalkit:0|level:nominal",
        settings=AgreementSettings(),
        warnings=warnings,
        inputs=tuple(InputRead(source=f"{name}.csv", **read) for name in names),
        annotators=tuple(names),
        documents=40,
        coverage=dict.fromkeys(names, 0.5),
        layers=layers,
        _disputes=GivenDisputes(disputes),
    )


def crowd(workers=300, disputes=20_000):
    names = [f"worker{n:03}" for n in range(workers)]
    own = layer(names, labels=[f"label{n}" for n in range(100)])
    return agreement({"span": own}, [dispute(names)] * disputes)
