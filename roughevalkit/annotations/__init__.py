"""The one in-memory form: columns of items and choices, and the words of the text."""

from roughevalkit.annotations.codes import Coder, Codes
from roughevalkit.annotations.contents import Contents, FileLayer, Side
from roughevalkit.annotations.layer import CERTAIN, Alternatives, Layer, LayerRules
from roughevalkit.annotations.spans import NOWHERE, UNPLACED, Spans
from roughevalkit.annotations.text import Sentences, Text

__all__ = [
    "CERTAIN",
    "NOWHERE",
    "UNPLACED",
    "Alternatives",
    "Coder",
    "Codes",
    "Contents",
    "FileLayer",
    "Layer",
    "LayerRules",
    "Sentences",
    "Side",
    "Spans",
    "Text",
]
