"""Puts the picks of a document into its record, under the keys that the file uses."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import Any, cast

from roughevalkit.formats.documents.passages import bare
from roughevalkit.formats.documents.picks import Pick, Resolved
from roughevalkit.formats.documents.traces import Traced
from roughevalkit.formats.jsonl import prodigy
from roughevalkit.formats.jsonl.drafts import SPAN_KEYS, Draft, text_key, tokens_of
from roughevalkit.formats.jsonl.entries import Entries
from roughevalkit.formats.jsonl.fields import as_written, is_list
from roughevalkit.formats.jsonl.habits import Habits
from roughevalkit.formats.jsonl.retagging import Tagger, tokens_for
from roughevalkit.problems import Log


class Patch:
    """`draft` is the document's record as it was read, or None if one is to be made anew."""

    def __init__(
        self,
        document: Resolved,
        draft: Draft | None,
        habits: Habits,
        tagger: Tagger | None,
        log: Log,
    ) -> None:
        self._document, self._draft, self._habits = document, draft, habits
        self._tagger, self._log = tagger, log
        self._file = cast("Traced", document.file)
        self.record = dict(draft.record) if draft else self._blank()
        self._entries = Entries(document, self.record, draft is not None, habits)

    def _blank(self) -> dict[str, Any]:
        document = self._document
        record: dict[str, Any] = {"id": as_written(document.id)} if document.id else {}
        if self._habits.tag_key:
            return record | {"tokens": tokens_for(document)}
        return record | {"text": document.text}

    def apply(self) -> None:
        habits, record = self._habits, self.record
        spans, relations, labels = self._holdable()
        if (
            (relations or any(spans.values()))
            and self._draft
            and not bare(self._draft.document.text)
        ):
            record[text_key(record) or "text"] = self._document.text
        expected = [x for x in habits.layers if x not in ("relation", "item")]
        for layer in dict.fromkeys([*expected, *spans]):
            self._put_spans(layer, spans.get(layer, []))
        if (
            relations
            or record.get("relations")
            or (not self._draft and "relation" in habits.layers)
        ):
            record["relations"] = self._entries.relations(record.get("relations") or [], relations)
        if labels or "item" in habits.layers:
            self._put_labels(labels)
        if habits.has_answers:
            record["answer"] = "accept"

    def _holdable(self) -> tuple[dict[str, list[Pick]], list[Pick], list[Pick]]:
        spans, relations, labels = defaultdict[str, list[Pick]](list), [], []
        for pick in self._document.picks:
            layer, ends = pick.key.layer, pick.key.ends
            if pick.label and any(len(end) > 1 for end in ends):
                self._leave_out(layer, "hold no span in fragments")
            elif self._habits.user is not None and layer not in self._habits.layers:
                self._leave_out(layer, "of this dialect have no such layer")
            elif len(ends) == 1 and (
                layer in ("span", self._habits.tag_layer) or self._has_groups(layer)
            ):
                spans[layer].append(pick)
            elif len(ends) == 2 and layer == "relation":
                relations.append(pick)
            elif not ends and layer == "item":
                labels.append(pick)
            elif pick.label:
                why = "of this dialect have no such layer" if ends else "have one layer of labels"
                self._leave_out(layer, why)
        return spans, relations, labels

    def _leave_out(self, layer: str, why: str) -> None:
        message = f"{layer}: annotation is left out, since JSON Lines {why}"
        self._document.warn(message, self._log)

    def _has_groups(self, layer: str) -> bool:
        """A second group would rename a lone one, which is read as the layer `span`."""
        habits = self._habits
        is_free = habits.span_key != "spans" and not is_list(self.record.get("spans"))
        return layer in habits.groups or (is_free and "span" not in habits.groups)

    def _put_spans(self, layer: str, picks: Sequence[Pick]) -> None:
        draft, habits, record = self._draft, self._habits, self.record
        is_tagged = draft.tagging is not None if draft else habits.tag_key is not None
        if is_tagged and layer == (habits.tag_layer or "span"):
            if self._put_tags(layer, picks):
                return
            draft = None
        if layer != "span" or layer in habits.groups:
            groups, name = record.get("spans") or {}, habits.groups.get(layer, layer)
            if picks or groups.get(name) or (not self._draft and self._has_groups(layer)):
                record["spans"] = {
                    **groups,
                    name: self._entries.spans(groups.get(name) or [], picks, is_group=True),
                }
            if picks and layer not in habits.groups and "span" not in habits.layers:
                # Without this, a lone group would be read as the layer `span`.
                record.setdefault(habits.span_key, [])
            return
        given = draft.givers["spans"] if draft else []
        taken = draft.givers["labels"] if draft else []
        usual = [key for key in (habits.span_key, *SPAN_KEYS) if key not in taken]
        key = next((x for x in (*given, *usual) if x in given or record.get(x) == []), usual[0])
        old = record[key] if given else []
        new = self._entries.spans(old if is_list(old) else [old], picks)
        if (new or given or not draft) and new != [old]:
            record[key] = new

    def _put_tags(self, layer: str, picks: Sequence[Pick]) -> bool:
        """False if the spans are to be written with offsets. Their tags are gone then."""
        draft, record = self._draft, self.record
        key = draft.givers["spans"][0] if draft else cast("str", self._habits.tag_key)
        own = draft.document.spans if draft else []
        had = {self._file.keys.get(x) for x in own if x.layer == layer} - {None}
        is_open = any(x.choice for x in own) or any(x.choice for x in picks)
        is_same = not is_open and had == {pick.key for pick in picks}
        if draft and is_same and not self._file.options.label_map:
            return True
        tokens = tokens_of(record)
        if (
            tokens is None
            or not self._tagger
            or any(isinstance(x, Mapping) for x in record.get(key, ()))
        ):
            # The pieces of a pipeline become whole spans, as it gives them when it aggregates.
            record[key] = []
            return False
        if (tags := self._tagger.tags(tokens, picks)) is not None:
            record[key] = tags
            return True
        message = (
            f"{layer}: tags cannot hold an open choice, or spans that overlap or cut a token, so "
            "the record gets a `text` and spans with offsets in their place"
        )
        self._document.warn(message, self._log)
        record.pop(key, None)
        record["text"] = self._document.text
        return False

    def _put_labels(self, picks: Sequence[Pick]) -> None:
        draft, habits, record = self._draft, self._habits, self.record
        given = draft.givers["labels"] if draft else []
        key = given[0] if given else habits.label_key
        if not given and record.get(key):
            key = "cats"
        has_scores = bool(draft.scores) if draft and given else key == "cats" and bool(habits.cats)
        if has_scores and not any(pick.choice for pick in picks):
            self._put_scores(picks)
            return
        options = self._renamed_options()
        new = self._entries.labels(picks, options)
        is_lone = not is_list(record[key]) if given else habits.has_lone_labels
        if new or given or not draft:
            record[key] = (
                new if len(new) > 1 or not is_lone or has_scores else next(iter(new), None)
            )

    def _renamed_options(self) -> list[Any]:
        options = self.record.get("options")
        if not (isinstance(options, list) and self._draft and prodigy.is_task(self.record)):
            return []

        def renamed(option: Any) -> Any:
            name = str(option.get("id")) if isinstance(option, Mapping) else ""
            return option if (new := self._file.spelled(name)) == name else {**option, "id": new}

        self.record["options"] = options = list(map(renamed, options))
        return [option.get("id") for option in options if isinstance(option, Mapping)]

    def _put_scores(self, picks: Sequence[Pick]) -> None:
        """A model's scores stay if they still decide for the picks. Else they become 1 and 0."""
        draft = self._draft
        own, old = (draft.document.labels, list(draft.scores)) if draft else ([], [])
        names = [self._file.spelled(name) for name in old]
        is_same = {self._file.keys.get(label) for label in own} == {pick.key for pick in picks}
        if draft and is_same and names == old:
            return
        known = {self._file.compared(a): b for a, b in zip(old, names, strict=True)}
        picked = [known.get(pick.key.label, pick.label) for pick in picks]
        scores = {name: float(name in picked) for name in (*(names or self._habits.cats), *picked)}
        # Exclusive scores add up to 1, so none at all must stand for no label.
        self.record["cats"] = scores if picked or not self._habits.are_cats_exclusive else {}
