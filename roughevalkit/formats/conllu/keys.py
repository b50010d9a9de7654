"""What the official UD scorer compares of a form, of features and of a relation."""

from __future__ import annotations

import unicodedata

from roughevalkit.options import ReadOptions

UNIVERSAL_FEATURES = frozenset(
    "Abbr Animacy Aspect Case Definite Degree Evident Foreign Gender Mood Number NumType Person "
    "Polarity Polite Poss PronType Reflex Tense VerbForm Voice".split()
)
CONTENT_RELATIONS = frozenset(
    "acl advcl advmod amod appos ccomp compound conj csubj dep discourse dislocated expl fixed "
    "flat goeswith iobj list nmod nsubj nummod obj obl orphan parataxis reparandum root vocative "
    "xcomp".split()
)
FUNCTION_RELATIONS = frozenset({"aux", "case", "cc", "clf", "cop", "det", "mark"})
_FOLDED_FEATURES = frozenset(map(str.casefold, UNIVERSAL_FEATURES))


def without_spaces(form: str) -> str:
    if form.isprintable():
        return form.replace(" ", "")
    return "".join(letter for letter in form if unicodedata.category(letter) != "Zs")


def characters(form: str) -> str:
    """A token's share of the text. Unlike composing, decomposing ignores where tokens are cut."""
    return unicodedata.normalize("NFD", without_spaces(form))


def features(written: str, options: ReadOptions) -> str:
    known = _FOLDED_FEATURES if options.ignore_case else UNIVERSAL_FEATURES
    renamed = map(options.renamed, written.split("|"))
    return "|".join(sorted(one for one in renamed if one.partition("=")[0] in known)) or "_"


def relation(written: str, options: ReadOptions) -> str:
    """Without its subtype. A label map may name the relation with it or without."""
    whole = written.casefold() if options.ignore_case else written
    if whole not in options.label_map:
        whole = whole.partition(":")[0]
    return options.renamed(whole).partition(":")[0]
