"""Consecutive sentences with one id and one text are alternatives: an n-best list."""

from __future__ import annotations

import math
import re
from dataclasses import dataclass, field, replace
from functools import lru_cache

import numpy as np

from roughevalkit.annotations import CERTAIN, Alternatives, Codes, Layer, Sentences, Spans, Text
from roughevalkit.annotations.item_choices import ItemChoices
from roughevalkit.annotations.layer import LIST_CHOICE
from roughevalkit.annotations.write_out import write_out
from roughevalkit.arrays import (
    Floats,
    Ints,
    count,
    filled,
    ints,
    joined,
    largest,
    marked,
    offsets,
    ranges,
)
from roughevalkit.errors import InputError
from roughevalkit.files.numbers import parse_number
from roughevalkit.limits import LEAST_WEIGHT, MOST_ALTERNATIVES
from roughevalkit.problems import Log, quote

_SCORE = re.compile(
    r"(log[_.-]?)?(weight|score|p|prob|proba|probability|lik|likelihood)|conf|confidence|cost|nll|rank",
    re.IGNORECASE,
)


def is_score(key: str) -> bool:
    """Whether tools write how good an analysis is under this name."""
    return bool(_SCORE.fullmatch(key))


@lru_cache(maxsize=256)
def _ends_in_score(key: str) -> bool:
    """A longer name may end in such a word, as `parser_score` does."""
    return is_score(re.split("[_.-]", key.rstrip(":"))[-1])


@dataclass
class EntryWeights:
    """The `weight` and `logprob` of the entries that have one, as text, each with its line."""

    weight: dict[int, tuple[str, int]] = field(default_factory=dict)
    logprob: dict[int, tuple[str, int]] = field(default_factory=dict)
    unused: list[tuple[int, str, int]] = field(default_factory=list)
    """What else may be meant as a weight: its entry, its key and its line."""

    def moved(self, entry: Ints) -> EntryWeights:
        """For weights that were noted by another number: `entry` gives the entry of each."""
        return EntryWeights(
            {int(entry[n]): given for n, given in self.weight.items()},
            {int(entry[n]): given for n, given in self.logprob.items()},
            [(int(entry[n]), key, line) for n, key, line in self.unused],
        )

    def note(self, entry: int, key: str, value: str, line: int) -> None:
        """Take in any setting of an entry. Of two weights, the later one counts."""
        if key.lower() not in ("weight", "logprob"):
            self.note_unused(entry, key, value, line)
            return
        given = getattr(self, key.lower())
        if entry in given and given[entry][0] != value:
            self.unused.append((entry, key, given[entry][1]))
        given[entry] = value, line

    def note_unused(self, entry: int, key: str, value: str, line: int) -> None:
        if _ends_in_score(key) and re.search(r"\d", value):
            self.unused.append((entry, key, line))


class Lists:
    """Groups a file's entries, the sentences as written, into the sentences of its text."""

    def __init__(
        self, source: str, written: Text, entries: Sentences, weights: EntryWeights, log: Log
    ) -> None:
        self._source, self._lines = source, entries.lines
        opens = ~_repeats(source, written, entries, log)
        self.sentence = np.cumsum(opens) - 1
        first = np.flatnonzero(opens)
        self.rank = np.arange(len(entries)) - first[self.sentence]
        self.any = len(first) < len(entries)
        self.text, self.sentences = written, entries
        self.shift = filled(len(entries), 0)
        self.tokens: Ints | slice = slice(None)
        """Those of the tokens as written that make the text."""
        sizes = count(self.sentence, 0)
        self._listed = sizes[self.sentence] > 1
        self._warn_of_unused(weights, log)
        if not self.any:
            return
        message = f"n-best list has over {MOST_ALTERNATIVES:,} entries, the limit"
        log.each("error", source, message, entries.lines[first[sizes > MOST_ALTERNATIVES]])
        self._weight = self._weights(weights, log)
        lengths = np.diff(written.first_tokens)[first]
        kept = self.tokens = ranges(written.first_tokens[first], lengths)
        self.text = Text(written.tokens.take(kept), written.squeezed.take(kept), offsets(lengths))
        self.sentences = Sentences([entries.ids[n] for n in first.tolist()], entries.lines[first])
        self.shift = self.text.sentence_bounds[self.sentence] - written.sentence_bounds[:-1]

    def _warn_of_unused(self, given: EntryWeights, log: Log) -> None:
        for entry, key, line in given.unused:
            # Outside a list, a name such as `sentiment_score` is only the corpus's own data.
            if self._listed[entry] or is_score(key.rstrip(":")):
                message = "is not used; an n-best entry is weighed by one `weight =` or `logprob =`"
                log.warn(self._source, f"{quote(key)} {message}", line)
        message = (
            "weight is not used, as the file has no n-best list; the entries of one follow "
            "each other, with the same id and the same text"
        )
        if self.any:
            log.rule_out(self._source, message)
        else:
            lines = sorted(
                line for own in (given.weight, given.logprob) for _, line in own.values()
            )
            log.each("warning", self._source, message, ints(lines))

    def _weights(self, given: EntryWeights, log: Log) -> Floats:
        weight, logprob = np.ones(len(self.sentence)), np.full(len(self.sentence), np.nan)
        for name, values, floor in (("weight", weight, 0), ("logprob", logprob, -math.inf)):
            for entry, (text, line) in getattr(given, name).items():
                if self._listed[entry]:
                    values[entry] = parse_number(text)
                    if not values[entry] > floor:
                        wanted = "a number above 0" if name == "weight" else "a finite number"
                        log.error(self._source, f"must be {wanted}", line, f"{name} {quote(text)}")
        log.stop_on_error()
        has_logprob = ~np.isnan(logprob)
        sentences = int(self.sentence[-1]) + 1
        by_logprob = marked(sentences, self.sentence[has_logprob])[self.sentence]
        has_weight = marked(len(weight), np.array(list(given.weight), dtype=np.int64))
        log.each(
            "error",
            self._source,
            "give every entry of an n-best list a logprob, or else none, and no weight beside it",
            self._lines[by_logprob & (~has_logprob | has_weight)],
        )
        is_weighted = marked(sentences, self.sentence[has_weight])[self.sentence]
        log.each(
            "warning",
            self._source,
            "entry has no weight, though others of its n-best list have one; it gets the weight 1",
            self._lines[is_weighted & ~has_weight & ~by_logprob],
        )
        logprob = np.nan_to_num(logprob)
        relative = np.exp(logprob - largest(self.sentence, logprob, sentences)[self.sentence])
        return np.where(by_logprob, np.maximum(relative, LEAST_WEIGHT), weight)

    def moved(self, spans: Spans, entry: Ints) -> Spans:
        """From positions in the entries as written to positions in the text."""
        if not self.any:
            return spans
        shift = np.where(spans.start < 0, 0, self.shift[entry])
        return Spans(spans.start + shift, spans.end + shift)

    def fold(self, layer: Layer) -> Layer:
        """Make choices of the lists, in a layer whose sentences are still entries.

        Each resolution of an entry's own choices is an alternative, with a share of its weight.
        """
        if not self.any:
            return layer
        known, listed = layer.alternatives, self._listed[layer.sentence]
        is_open = layer.alternative != CERTAIN
        sure, inner = np.flatnonzero(listed & ~is_open), np.flatnonzero(listed & is_open)
        # Each row stands for an item of its own here.
        origin = np.arange(len(known))
        own = ItemChoices(sure, inner, layer.alternative[inner], known.choice, known.weight, origin)
        ways = write_out(own, layer.sentence, self._listed, self._too_many)
        entry, plain = ways.choice, np.flatnonzero(~listed)
        rows = joined([plain, ways.item])
        alternative = joined([layer.alternative[plain], len(known) + ways.alternative])
        lists = Alternatives(
            self.sentence[entry],
            np.maximum(self._weight[entry] * ways.weight, LEAST_WEIGHT),
            Codes.constant(LIST_CHOICE, len(entry)),
            Codes(self.rank[entry], [str(n + 1) for n in range(self.rank.max() + 1)]),
        )
        order = np.argsort(rows, kind="stable")
        return replace(
            layer.take(rows[order]).as_read(),
            sentence=self.sentence[layer.sentence[rows[order]]],
            alternative=alternative[order],
            alternatives=known.extended(lists),
        )

    def _too_many(self, entry: int) -> InputError:
        return InputError(
            "the choices inside this entry of an n-best list combine in too many ways (the "
            f"limit is {MOST_ALTERNATIVES:,}); use either a list or choices in one sentence",
            self._source,
            int(self._lines[entry]),
        )


def _repeats(source: str, written: Text, entries: Sentences, log: Log) -> np.ndarray:
    """By entry: whether it has the id and the text of the one before."""
    repeats = np.zeros(len(entries), dtype=bool)
    ids = entries.ids
    for entry in (n for n in range(1, len(ids)) if ids[n] and ids[n] == ids[n - 1]):
        if not log.in_one_file(*entries.lines[entry - 1 : entry + 1].tolist()):
            continue
        before, start, end = written.sentence_bounds[entry - 1 : entry + 2].tolist()
        repeats[entry] = written.string[before:start] == written.string[start:end]
        if not repeats[entry]:
            message = (
                "sentence has the id of the one before but another text, so it is no n-best entry"
            )
            log.warn(source, message, int(entries.lines[entry]), quote(ids[entry]))
    return repeats
