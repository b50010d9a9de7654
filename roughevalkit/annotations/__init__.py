"""The one in-memory form: columns of items and choices, and the words of the text."""

from roughevalkit.annotations.codes import Coder, Codes
from roughevalkit.annotations.document import Annotations, Contents
from roughevalkit.annotations.layer import CERTAIN, Alternatives, Layer
from roughevalkit.annotations.spans import NOWHERE, UNPLACED, Spans
from roughevalkit.annotations.text import Sentences, Text

__all__ = [
    "CERTAIN",
    "NOWHERE",
    "UNPLACED",
    "Alternatives",
    "Annotations",
    "Coder",
    "Codes",
    "Contents",
    "Layer",
    "Sentences",
    "Spans",
    "Text",
]
