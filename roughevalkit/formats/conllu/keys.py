"""What the official UD scorer compares of a form, of features and of a relation."""

from __future__ import annotations

import unicodedata

from roughevalkit.formats.renaming import Renaming
from roughevalkit.options import ReadOptions

UNIVERSAL_FEATURES = frozenset(
    "Abbr Animacy Aspect Case Definite Degree Evident Foreign Gender Mood Number NumType Person "
    "Polarity Polite Poss PronType Reflex Tense VerbForm Voice".split()
)
_CONTENT_RELATIONS = frozenset(
    "acl advcl advmod amod appos ccomp compound conj csubj dep discourse dislocated expl fixed "
    "flat goeswith iobj list nmod nsubj nummod obj obl orphan parataxis reparandum root vocative "
    "xcomp".split()
)
_FUNCTION_RELATIONS = frozenset({"aux", "case", "cc", "clf", "cop", "det", "mark"})
_OTHER_SPACES = "\xa0\u1680\u202f\u205f\u3000" + "".join(map(chr, range(0x2000, 0x200B)))
"""The rest of Unicode's category Zs."""
_FOLDED_FEATURES = frozenset(map(str.casefold, UNIVERSAL_FEATURES))


def without_spaces(form: str) -> str:
    form = form.replace(" ", "")
    for space in () if form.replace("\n", "").isprintable() else _OTHER_SPACES:
        form = form.replace(space, "")
    return form


def characters(form: str) -> str:
    """A token's share of the text."""
    return decomposed(without_spaces(form))


def decomposed(text: str) -> str:
    """Unlike composing, decomposing ignores where tokens are cut."""
    return unicodedata.normalize("NFD", text)


def features(written: str, options: ReadOptions) -> str:
    known = _FOLDED_FEATURES if options.ignore_case else UNIVERSAL_FEATURES
    renamed = map(options.renamed, written.split("|"))
    return "|".join(sorted(one for one in renamed if one.partition("=")[0] in known)) or "_"


def relation(written: str, options: ReadOptions) -> str:
    """Without its subtype, unless the options ask for it."""
    whole = renamed_relation(written.casefold() if options.ignore_case else written, options)
    return whole if options.subtypes else universal(whole)


def path(written: str, options: ReadOptions) -> str:
    """An enhanced relation. One that passes through empty nodes has steps, as in `conj>obj`."""
    return renamed_path(written.casefold() if options.ignore_case else written, options)


def universal(relation: str) -> str:
    return relation.partition(":")[0]


def without_subtypes(path: str) -> str:
    return ">".join(map(universal, path.split(">")))


def is_content(relation: str) -> bool:
    return universal(relation) in _CONTENT_RELATIONS


def is_function(relation: str) -> bool:
    return universal(relation) in _FUNCTION_RELATIONS


def renamed_label(written: str, options: ReadOptions | Renaming) -> str:
    """What the label map does not name keeps its spelling."""
    return options.label_map.get(written.casefold() if options.ignore_case else written, written)


def renamed_relation(written: str, options: ReadOptions | Renaming) -> str:
    """A label map may name the relation with its subtype or without."""
    if (written.casefold() if options.ignore_case else written) in options.label_map:
        return renamed_label(written, options)
    main, colon, subtype = written.partition(":")
    new = renamed_label(main, options)
    return new if ":" in new else new + colon + subtype


def renamed_path(written: str, options: ReadOptions | Renaming) -> str:
    return ">".join(renamed_relation(step, options) for step in written.split(">"))
