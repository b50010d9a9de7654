"""The record of a format: how to recognise, read and write a file, and the format's own rules.

Scoring knows formats only through this class. `--help` loads every record, so a record imports
the modules that do its work inside its methods.
"""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Sequence
from typing import TYPE_CHECKING, Any, Literal, Protocol

from roughevalkit.errors import OptionError

if TYPE_CHECKING:
    from fractions import Fraction

    from roughevalkit.annotations import Codes, Contents, FileLayer, Layer, Sentences, Spans, Text
    from roughevalkit.annotations.item_choices import ItemChoices
    from roughevalkit.annotations.placement import Placement
    from roughevalkit.arrays import Ints, Mask
    from roughevalkit.files.source import Source
    from roughevalkit.formats.draft import Draft, Part
    from roughevalkit.formats.portions import Portions
    from roughevalkit.formats.trace import Trace
    from roughevalkit.options import Options, ReadOptions
    from roughevalkit.problems import Log

Ratio = tuple["int | Fraction", int]
"""A numerator and a denominator, which add up exactly across blocks and files."""
AT_SIZE = "@"
"""In a statistic's name: `coverage@2` is the coverage of the label sets of size 2."""
SpanTest = Callable[["Spans", "Spans"], "Mask"]
"""Whether each hypothesis span agrees with a reference span, under `--match`."""
RoleTest = Callable[[int, "Ints", "Ints"], "Mask"]
"""Whether, in one role, each hypothesis item agrees with a reference item."""
PlaceText = Callable[["Contents", "Text", "Contents", "Text"], "Placement"]
"""Aligns a text of the first file to a text of the second, with no warnings."""


class Format(ABC):
    """A format needs `names`, `family`, `recognises` and `read`. The other rules are optional."""

    names: tuple[str, ...]
    """For `--input-format`. The contents that `read` gives have one of them."""
    family: str
    """Files of one family can be scored against each other."""
    other_families: tuple[str, ...] = ()
    """Those whose files can be scored against this format's too, by its rules."""
    extensions: tuple[str, ...] = ()
    """Endings that are passed over when the files of two folders are paired by name."""
    own_options: tuple[str, ...] = ()
    """The reading options that mean nothing for other formats."""
    default_layers: tuple[str, ...] = ()
    """A campaign ranks by the first of these that the reference has."""
    audited_layers: tuple[str, ...] = ()
    """Those that `consistency` takes by default, where the others only repeat them."""
    layers: tuple[str, ...] = ()
    """All its layers, if they are fixed. One that a file lacks is left out of its whole folder."""
    optional_layers: tuple[str, ...] = ()
    """Those that a file may lack with no warning. `resolve` makes no picks in them."""
    pairs_by_position: bool = False
    """Whether tokens that differ are paired in order when all sentence lengths agree."""
    guesses_layout: bool = False
    """Whether the format has `survey` and `read_part`."""
    allows_nul: bool = False
    """Whether a file that `recognises` accepts may hold NUL bytes. Others are taken as binary."""
    has_traces: bool = False
    """Whether the format has `trace`."""
    written_layers: tuple[str, ...] = ()
    """The layers that `write` takes, if the others follow from these."""
    mending_layers: tuple[str, ...] = ()
    """Those of the lender's other layers that `mend` needs in `Part.own`."""
    write_limits: str = ""
    """What a file cannot hold, to end the warning that a resolution was not written in full."""

    @abstractmethod
    def recognises(self, head: bytes) -> bool:
        """Whether the start of a file, in UTF-8, looks like this format."""

    @abstractmethod
    def read(self, source: str, data: bytes, options: ReadOptions, log: Log) -> Contents: ...

    def portions(self) -> Portions | None:
        """The rules by which a large file is read a portion at a time, if it can be."""
        return None

    def takes_pair(self, source: Source, options: ReadOptions) -> bool:
        """Whether a file is one of two that this format reads together, by `read_pair`."""
        return False

    def read_pair(self, source: Source, options: ReadOptions, log: Log) -> Contents:
        raise NotImplementedError

    def survey(self, source: str, data: bytes, options: ReadOptions) -> Any:
        """What one file shows of its layout, for a format that has to guess one.

        The surveys of a folder's files are added up with `+`. Their sum must be what the files
        would show if they were one, so that no result depends on where a corpus is cut.
        """
        raise NotImplementedError

    def continues(self, data: bytes, survey: Any) -> bool:
        """Whether a file belongs with those of the `survey`, whatever it looks like alone."""
        return False

    def read_part(
        self, source: str, data: bytes, options: ReadOptions, log: Log, survey: Any
    ) -> Contents:
        """Read a file of a folder by the `survey` of all its files, and not by its own."""
        raise NotImplementedError

    def stand_in(self, blank: Contents, survey: Any) -> Contents:
        """What stands for a file that a folder lacks, given the `survey` of that folder."""
        return blank

    def read_both(
        self, source: str, data: bytes, options: ReadOptions, log: Log, survey: Any
    ) -> tuple[Contents, Contents]:
        """The hypothesis and the reference of a file that holds both."""
        raise OptionError(
            f"the reference is missing: {source} is no columns file, so it cannot hold both "
            "sides; give the reference after it"
        )

    def name_layers(self, files: Sequence[Contents]) -> list[Contents]:
        """Settle the names of layers for good, alike in all these files, which may never meet."""
        return list(files)

    def reconcile(self, files: list[Contents], log: Log) -> list[Contents]:
        """Make files that are compared fit each other. The main reference comes first."""
        return files

    def reconcile_sides(
        self, refs: Sequence[Contents], hyps: Sequence[Contents], log: Log
    ) -> list[Contents]:
        """`reconcile`, for a format that treats the two sides differently."""
        return self.reconcile([*refs, *hyps], log)

    def warn_of_idle_rules(
        self, file: Contents, layers: Collection[str], options: Options, log: Log
    ) -> None:
        """Warn of the options that change nothing when `file` is compared on these layers."""
        if options.punctuation == "skip":
            log.warn(file.source, "--punctuation is ignored: it is for the arcs of CoNLL-U files")
        if options.subtypes:
            log.warn(file.source, "--subtypes is ignored: it is for DEPREL in CoNLL-U files")

    def restore_texts(
        self, files: Sequence[Contents], place: PlaceText, log: Log
    ) -> Sequence[Contents]:
        """Mend texts that differ only by how the files write them. The main reference is first."""
        return files

    def number_words(
        self,
        files: Sequence[Contents],
        placements: Sequence[Placement],
        refs: int,
        options: Options,
        log: Log,
    ) -> WordNumbering | None:
        """Align the words of layers that go `by_word`. The first `refs` files are references."""
        return None

    def arguments(
        self, layer: str, files: AlignedFiles, options: Options, log: Log
    ) -> Arguments | None:
        """The rules for a layer whose spans may match more than `--match` lets them."""
        return None

    def matches_plainly(self, layer: str) -> bool:
        """Whether a layer is sure to have no `arguments` and no `statistics`."""
        own = type(self)
        return own.arguments is Format.arguments and own.statistics is Format.statistics

    def marks_held(self, name: str, layer: str) -> Literal["weights", "choices", "nothing"]:
        """What a file in the format `name` can say of a choice that stays open in a layer."""
        return "nothing"

    def keeps_repeats(self, name: str, layer: str) -> bool:
        """Whether an item that two picks give can be written twice, each in a choice of its own."""
        return self.marks_held(name, layer) == "weights"

    def mend(self, part: Part, draft: Draft, log: Log) -> Part:
        """Make the picks fit each other, as arcs must form a tree.

        What it returns has only `written_layers`, with items placed as if `part.contents` had them.
        """
        return part

    def write(self, draft: Draft, log: Log) -> dict[str, bytes]:
        """The file under the key "", and any that belongs beside it under its own extension."""
        raise OptionError(f"the {draft.format} format cannot be written; end the name in .csv")

    def statistics(self, block: Matches) -> dict[str, Ratio]:
        """Figures that this format's users expect beside the scores."""
        return {}

    def trace(self, file: Contents, ref: Contents, layer: str, options: ReadOptions) -> Trace:
        """What the rules of a grammar have removed from a layer of `file`."""
        raise OptionError(
            f"--by rule reads the trace of a Constraint Grammar, and {file.source} is in the "
            f"{file.format} format; give the output of `vislcg3 --trace` or `cg-proc --trace`"
        )


class WordNumbering(Protocol):
    """One numbering of the words of all files, in which aligned words share their number."""

    extents: Spans
    """By number, the words of the reference where that word stands."""

    def move(self, file: int, layer: Layer) -> Layer:
        """A file's layer in these numbers, and in the reference's sentences."""

    def of_sentences(self, wanted: Mask) -> Spans:
        """The reference's words in some of its sentences."""


class AlignedFiles(Protocol):
    def hyp_layers(self, name: str) -> list[FileLayer]: ...

    def ref_layers(self, name: str) -> list[FileLayer]: ...


class Arguments(Protocol):
    """How the arguments of relations widen, for example from a word to the phrase around it.

    An argument is one end of a relation, and its role says which: the dependent, or the head.
    """

    def kinds(self, items: Layer) -> Codes:
        """Each item's row under `--by arguments`."""

    def variants(
        self, items: Layer, check: Callable[[Layer, Ints], None]
    ) -> tuple[Layer, Ints] | None:
        """Rows to compare in place of the items, and each row's item. An item matches if one of
        its rows does. `check` is given the items that are about to be repeated."""

    def wider_test(self, items: Layer, ref: Ints, agree: SpanTest) -> tuple[Spans, RoleTest] | None:
        """A test to use in place of `agree`, and first, for each of the reference items `ref`,
        the stretch that a hypothesis item must overlap to stand a chance."""


class Matches(Protocol):
    """What statistics see of a matched block. Arrays go by the number of an item."""

    name: str
    sentences: Sentences
    sentence: Ints
    hyp: ItemChoices
    ref: ItemChoices
    hyp_layers: Sequence[FileLayer]
    ref_layers: Sequence[FileLayer]

    @property
    def extent(self) -> Spans: ...

    @property
    def accepts(self) -> bool: ...

    def can_match(self, hyp: Ints, ref: Ints) -> tuple[Mask, Mask]: ...
