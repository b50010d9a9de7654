"""The steps of mending, and their warnings."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from dataclasses import dataclass

import numpy as np

from roughevalkit.annotations import CERTAIN
from roughevalkit.arrays import Ints, Mask, ints, marked
from roughevalkit.formats.conllu import Conllu
from roughevalkit.formats.conllu.mending.derived import Derived
from roughevalkit.formats.conllu.mending.entries import Entries
from roughevalkit.formats.conllu.mending.slots import Slots
from roughevalkit.formats.conllu.mending.trees import Trees
from roughevalkit.formats.draft import Draft, Offers, Part
from roughevalkit.problems import Log, listing

_Warn = Callable[[Iterable[int], str], None]


@dataclass(frozen=True, eq=False)
class Mended(Part):
    entries: Entries
    keeps_list: Mask
    """By sentence: whether it is an n-best list of a lone file that stays open, and so whole."""


def mend(part: Part, draft: Draft, log: Log) -> Mended:
    lender, entries = part.contents, Entries(part, draft)

    def warn(sentences: Iterable[int], message: str) -> None:
        rows = ints(sorted(sentences))
        lender.sentences.warn(rows[part.written[rows]], lender.source, message, log)

    names = [name for name in part.layers if name in Conllu.written_layers]
    if draft.pick == "top" and draft.layer in part.layers and draft.layer not in names:
        message = f"--layer {draft.layer} is ignored: the vote is taken on {listing(names)}"
        log.warn(lender.source, message)
    keeps_list = np.zeros(len(lender.sentences), dtype=bool)
    for name in names if len(part.files) == 1 else ():
        keeps_list[_open_items(part.layers[name])[0]] = True
    keeps_list &= entries.is_listed
    written = {}
    for name in names:
        sentence, choice = _open_items(part.layers[name])
        is_left = marked(len(part.layers[name].is_settled), choice[keeps_list[sentence]])
        written[name] = Slots(part, name, entries, ~is_left)

    derived = Derived(part, entries, written, by_hand=draft.pick == "top")
    for name in part.layers:
        broken = written[name].broken if name in written else derived.demand(name)
        warn(broken, f"{name}: {_why_not_held(name, draft.pick)}")
    for name, slots in written.items():
        slots.choose()
        warn(
            slots.lost - slots.broken,
            f"{name}: a pick is on other words or sentences than those written, so each word "
            "takes the heaviest offer that fits",
        )
    derived.reopen()
    if "las" in written:
        _mend_trees(Trees(written["las"], entries), draft.pick, warn)
    elif any("uas" in file.layers for file in part.files):
        _warn_of_bare_heads(part, log)

    layers = {name: slots.mended() for name, slots in written.items()}
    own = {name: lender.layers[name] for name in names if name in lender.layers}
    return Mended(part.name, lender, part.files, part.written, layers, own, entries, keeps_list)


def _open_items(offers: Offers) -> tuple[Ints, Ints]:
    """The sentence and the choice of each item in a choice that stays open."""
    rows = offers.items.alternative != CERTAIN
    choice = offers.items.alternatives.choice[offers.items.alternative[rows]]
    return offers.items.sentence[rows][offers.is_open[choice]], choice[offers.is_open[choice]]


def _why_not_held(layer: str, pick: str) -> str:
    reason = "is on other words or sentences than those written"
    if pick == "top":
        return f"a decision is not followed, as it {reason}; name first a file that has them"
    reason += ", or excludes another" * (layer == "mlas")
    return f"a pick {reason}, so the bound may not be reached"


def _mend_trees(trees: Trees, pick: str, warn: _Warn) -> None:
    faulty = [sentence for sentence in trees.faulty() if not trees.is_open_to_a_tree(sentence)]
    if pick != "top":
        warn(faulty, f"las: sentence is no tree, and is left so under --pick {pick}")
    else:
        mended = set(filter(trees.mend, faulty))
        warn(mended, "las: the vote is no tree, and is mended to the heaviest tree of offered arcs")
        warn(
            set(faulty) - mended,
            "las: sentence is no tree, since the offered arcs and any decisions allow none",
        )
    warn(trees.with_false_roots(), "las: a word has the relation root, though it has a head")


def _warn_of_bare_heads(part: Part, log: Log) -> None:
    own = part.contents.layers.get("uas")
    if len(part.files) > 1 or (own is not None and len(own.alternatives)):
        message = "no file has a DEPREL column, so there is no vote on HEAD; this file's is kept"
        log.warn(part.contents.source, message)
