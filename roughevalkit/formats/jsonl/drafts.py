"""One record as a document, as far as it can be read without knowing the other records."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any

from roughevalkit.formats.documents.records import Document, Span
from roughevalkit.formats.jsonl import fields, items, prodigy, tags
from roughevalkit.formats.jsonl.fields import Place, Unreadable, first_key, is_list
from roughevalkit.formats.jsonl.survey import Survey

VERSION = 1
"""Of the keys `choice`, `alternative` and `weight`. A record may give it as `choices_version`."""
SPAN_KEYS = ("entities", "ents", "spans")
LABEL_KEYS = ("cats", "accept")
EITHER_KEYS = ("label", "labels", "annotations")
_TOKEN_KEYS = ("tokens", "words")
_PREDICTION = re.compile(r"(?i)(?:^|_)(?:pred|gold|true_|(?:scores?|probs?|confidence)$)")
# spaCy and Prodigy give the offsets of tokens and sentences, which nobody annotated.
_SEGMENTS = ("tokens", "sents", "offset_mapping", "offsets")


@dataclass(eq=False)
class Draft:
    record: Mapping[str, Any]
    place: Place
    document: Document
    keys: list[str] = field(default_factory=list)
    """Those of the record's keys that were read as annotations."""
    givers: dict[str, list[str]] = field(default_factory=dict)
    """Under "spans" and "labels", the key that holds some, if there is one."""
    tagging: tags.Tagging | None = None
    groups: list[Span] = field(default_factory=list)
    """The spans of spaCy's groups, each in the layer of its group's name."""
    scores: dict[str, float] = field(default_factory=dict)
    """spaCy's `cats`."""
    by_user: dict[str, Document] | None = None
    """In old doccano exports, each annotation names its user."""


def is_one_record(values: list[Any]) -> bool:
    """Whether a list is one document: a text with its annotations, or spans alone."""
    return not values or _is_pair(values) or all(map(_is_bare_span, values))


def _is_pair(values: Any) -> bool:
    return len(values) == 2 and isinstance(values[0], str) and isinstance(values[1], Mapping)


def _is_bare_span(value: Any) -> bool:
    if isinstance(value, Mapping):
        # A document may have a start and an end too, as a subtitle does.
        is_document = any(key in value for key in (*SPAN_KEYS, "text", "tokens", "data"))
        return (items.is_span(value) or items.is_empty_alternative(value)) and not is_document
    return is_list(value) and len(value) == 3 and fields.is_whole(value[0])


def as_object(value: Any) -> Mapping[str, Any]:
    if not is_list(value):
        return fields.keyed(value, "a record")
    return {**value[1], "text": value[0]} if _is_pair(value) else {"entities": value}


def text_key(record: Mapping[str, Any]) -> str | None:
    """doccano 1.3 to 1.5 call the text `data`."""
    others = (key for key in ("data", "sentence", "content") if isinstance(record.get(key), str))
    return first_key(record, "text") or next(others, None)


def tokens_of(record: Mapping[str, Any]) -> list[str] | None:
    tokens = record.get(first_key(record, *_TOKEN_KEYS) or "")
    are_words = isinstance(tokens, list | tuple) and all(isinstance(own, str) for own in tokens)
    return fields.listed(tokens, "`tokens`") if are_words else None


def has_text(record: Mapping[str, Any]) -> bool:
    """Offsets cannot refer to tokens alone, since the spaces between them are unknown."""
    has_offsets = any(record.get(key) for key in SPAN_KEYS)
    return text_key(record) is not None or (tokens_of(record) is not None and not has_offsets)


def text_of(record: Mapping[str, Any]) -> Any:
    key = text_key(record)
    return record[key] if key else " ".join(tokens_of(record) or [])


def has_spans(entries: Any) -> bool:
    return any(map(items.is_span, entries))


def draft_of(record: Mapping[str, Any], place: Place, survey: Survey) -> Draft:
    if first_key(record, "choices_version") and record["choices_version"] != VERSION:
        raise Unreadable(f"`choices_version` is not {VERSION}; use a newer roughevalkit")
    key = text_key(record)
    document = Document(place.text(record[key], f"`{key}`") if key else "", place.line)
    document.record = place.record
    document.id = place.identity(record.get(first_key(record, "id", "doc_id") or ""), "`id`") or ""
    draft = Draft(record, place, document)
    if prodigy.is_task(record):
        prodigy.note_task(record, survey)
        document.annotator = prodigy.annotator(record, place)
        if not document.text and not document.id:
            document.id = place.identity(record.get("_input_hash"), "`_input_hash`") or ""
    else:
        # Elsewhere than in doccano's first exports, `username` is the author of a post.
        key = "username" if "doc_id" in record and "username" in record else "annotator"
        document.annotator = place.identity(record.get(key), f"`{key}`")
    _read_tags(draft, survey)
    _read_annotations(draft, survey)
    has_offsets = document.spans or document.relations or draft.groups or draft.tagging
    if prodigy.is_task(record):
        prodigy.name_by_question_key(document, record, place)
    if has_offsets:
        document.tokens = _shifted_tokens(record.get("tokens"), document.text)
    if not has_text(record) and draft.keys and (has_offsets or not document.id):
        raise Unreadable(
            "the record has no `text`; write the text beside its annotations, as in "
            '{"text": text, "entities": pipeline(text)}, or give both sides to `score_spans`, '
            "which pairs them by position"
        )
    survey.note("tool", _tool(draft))
    _warn_of_unused_keys(draft)
    return draft


def _shifted_tokens(given: Any, text: str) -> list[Span]:
    """The tokens that give their text and offsets, or none if all of them are in place."""
    objects = (own for own in _entries(given) if isinstance(own, dict))
    tokens = [
        (start, end, word)
        for own in objects
        if isinstance(start := own.get("start"), int)
        and isinstance(end := own.get("end"), int)
        and isinstance(word := own.get("text"), str)
    ]
    if all(text[start:end] == word for start, end, word in tokens):
        return []
    return [Span("", [(start, end)], word) for start, end, word in tokens]


def _tool(draft: Draft) -> str:
    record = draft.record
    if prodigy.is_task(record):
        return "Prodigy"
    if "ents" in record or any(isinstance(record.get(key), Mapping) for key in ("spans", "cats")):
        return "spaCy"
    if draft.tagging or any(_is_piped(own) for key in draft.keys for own in _entries(record[key])):
        return "Hugging Face"
    # Tokens with their offsets are all that spaCy writes of a text with no annotation.
    if not draft.keys and any(isinstance(own, Mapping) for own in _entries(record.get("tokens"))):
        return "spaCy"
    return ""


def _entries(value: Any) -> Any:
    return value if is_list(value) else [value]


def _is_piped(entry: Any) -> bool:
    if not isinstance(entry, Mapping):
        return False
    return "entity_group" in entry or ("entity" in entry and "word" in entry)


def _read_tags(draft: Draft, survey: Survey) -> None:
    record, tokens = draft.record, tokens_of(draft.record)
    key = first_key(record, "ner_tags")
    if tokens is None:
        if key:
            raise Unreadable("`ner_tags` has no words to go with; give a list of `tokens`")
        return
    key = key or first_key(record, "tags")
    for other in ("labels", "label"):
        own = record.get(other)
        if not key and isinstance(own, list | tuple) and not has_spans(own):
            # Beside a text, a list of another length holds labels of the whole text.
            key = other if len(own) == len(tokens) or not draft.document.text else None
    if key:
        given = fields.listed(record[key], f"`{key}`")
        draft.tagging = tags.of_tokens(draft.document, tokens, given, draft.place)
        draft.keys.append(key)
        survey.note("tags", key)
    elif not draft.document.text and not any(record.get(own) for own in SPAN_KEYS):
        draft.document.text = draft.place.text(" ".join(tokens), "a token")


def _read_annotations(draft: Draft, survey: Survey) -> None:
    record, place = draft.record, draft.place
    givers = draft.givers = {"spans": list(draft.keys), "labels": list[str]()}
    by_id: dict[str, Span | None] = {}
    for key in (*SPAN_KEYS, *LABEL_KEYS, *EITHER_KEYS):
        value = record.get(key)
        if value is None or key in draft.keys:
            continue
        if key == "label" and prodigy.is_task(record) and prodigy.is_choice(record):
            # It heads the options, so it is the question.
            prodigy.name_by_question(draft.document, record, [place.word(value, "`label`")])
            continue
        draft.keys.append(key)
        if key == "spans" and isinstance(value, Mapping):
            _read_groups(draft, value, survey)
            continue
        if key == "cats" and isinstance(value, Mapping):
            _read_scores(draft, value, survey)
            givers["labels"] += [key] * bool(value)
            continue
        entries = fields.listed(value, f"`{key}`") if key in SPAN_KEYS else _entries(value)
        are_spans = key in SPAN_KEYS or (key in EITHER_KEYS and has_spans(entries))
        if entries or key not in EITHER_KEYS:
            survey.note("layer", "span" if are_spans else "item")
        if entries:
            kind = "spans" if are_spans else "labels"
            givers[kind].append(key)
            survey.note(f"{kind} from", key)
        if key == "annotations":
            draft.by_user = {}
        if are_spans:
            _read_spans(draft, entries, by_id, survey)
        else:
            _read_labels(draft, entries, survey)
    for kind, keys in givers.items():
        if len(keys) > 1:
            raise Unreadable(f"both `{keys[0]}` and `{keys[1]}` hold {kind}; keep one of the two")
    if record.get("relations") is not None:
        draft.keys.append("relations")
        survey.note("layer", "relation")
        entries = fields.listed(record["relations"], "`relations`")
        draft.document.relations = [items.relation_of(own, by_id, place) for own in entries]


def _home(draft: Draft, entry: Any, survey: Survey) -> Document:
    """The document that an annotation belongs to."""
    if draft.by_user is None or not isinstance(entry, Mapping):
        return draft.document
    key = first_key(entry, "user", "annotator") or "user"
    if (user := draft.place.identity(entry.get(key), f"`{key}`")) is None:
        return draft.document
    survey.note("user", user)
    if user not in draft.by_user:
        blank = replace(draft.document, annotator=user, spans=[], relations=[], labels=[])
        draft.by_user[user] = blank
    return draft.by_user[user]


def _read_spans(
    draft: Draft, entries: list[Any], by_id: dict[str, Span | None], survey: Survey
) -> None:
    place = draft.place
    if entries and all(_is_piped(own) and "index" in own and "entity" in own for own in entries):
        draft.tagging = tags.of_pipeline(draft.document, entries, place)
        _check_words(draft, entries)
        return
    for entry in entries:
        span, keys = items.span_of(entry, place), entry if isinstance(entry, Mapping) else {}
        # Prodigy keeps the answers to single spans on the spans, once they are merged.
        if keys.get("answer") in ("reject", "ignore") and not prodigy.is_yes_or_no(draft.record):
            continue
        if keys.get("entity_group") == "O":
            continue
        if keys.get("id") is not None and keys["id"] != "":
            name = place.word(keys["id"], "a span's `id`")
            by_id[name] = None if name in by_id else span
        _home(draft, entry, survey).spans.append(span)
    _check_words(draft, entries)
    _warn_of_scores(draft, entries)


def _check_words(draft: Draft, entries: list[Any]) -> None:
    """A pipeline's `word` is spelled as its tokenizer likes, so only its letters are compared."""

    def letters(text: str) -> str:
        return re.sub("[^a-z0-9]", "", unicodedata.normalize("NFKD", text.casefold()))

    for entry in filter(_is_piped, entries if draft.document.text else []):
        word, (start, end) = entry.get("word"), items.extent(entry)
        is_plain = isinstance(word, str) and word.isascii() and "unk" not in word.lower()
        if is_plain and letters(word) != letters(draft.document.text[start:end]):
            draft.place.warn(
                "a span's `word` is not at its offsets; give the text that the pipeline saw",
                f"{start}-{end}",
            )


def _warn_of_scores(draft: Draft, entries: list[Any]) -> None:
    """Pipelines and Prodigy's models always write scores, on what they have decided."""
    scored = (own for own in entries if isinstance(own, Mapping) and own.get("score") is not None)
    if not prodigy.is_task(draft.record) and not all(map(_is_piped, scored)):
        draft.place.warn(
            "a `score` is not used, so its annotation counts as certain; "
            "`choice` and `weight` mark rivals"
        )


def _read_labels(draft: Draft, entries: list[Any], survey: Survey) -> None:
    numbers = [own for own in entries if not isinstance(own, str | Mapping)]
    found = [items.label_of(own, draft.place) for own in entries]
    if numbers and (len(numbers) < len(entries) or len({x.label for x in found}) < len(found)):
        raise Unreadable(
            "a list of labels holds numbers that are no ids; write labels as a list of names, "
            "spans as [[start, end, label]], and tags beside a list of `tokens`"
        )
    for entry, label in zip(entries, found, strict=True):
        labels = _home(draft, entry, survey).labels
        labels.append(label)
        if len(labels) > 1 and label.choice is None and labels[0].choice is None:
            survey.note("labels", "multiple")
    _warn_of_scores(draft, entries)


def _read_groups(draft: Draft, groups: Mapping[str, Any], survey: Survey) -> None:
    for key, entries in groups.items():
        name = draft.place.word(key, "the name of a group of `spans`")
        survey.note("group", name)
        entries = fields.listed(entries, "a group of `spans`")
        draft.groups += [items.span_of(own, draft.place, name) for own in entries]


def _read_scores(draft: Draft, cats: Mapping[str, Any], survey: Survey) -> None:
    for key, value in cats.items():
        if not 0 <= (score := fields.number(value, "a score in `cats`")) <= 1:
            raise Unreadable("a score in `cats` is outside 0 to 1; give probabilities")
        draft.scores[draft.place.word(key, "a label in `cats`")] = score
        survey.note("layer", "item")
    if cats:
        is_exclusive = len(cats) > 1 and abs(sum(draft.scores.values()) - 1) < 0.02
        survey.note("cats", "exclusive" if is_exclusive else "independent")


def _warn_of_unused_keys(draft: Draft) -> None:
    is_task = prodigy.is_task(draft.record)
    for key, value in draft.record.items():
        if key in draft.keys or key in _SEGMENTS or value is None or (is_task and key == "score"):
            continue
        first = value[0] if is_list(value) and value else None
        is_triple = is_list(first) and _is_bare_span(first) and isinstance(first[2], str)  # type: ignore[index]
        is_object = isinstance(first, Mapping) and items.is_span(first)
        if is_triple or is_object or _PREDICTION.search(str(key)):
            draft.place.warn(
                f"the key {fields.key_name(key)} seems to hold annotations or scores, but is not "
                "read; to score it, put it in the place of the key that is"
            )
