"""Reads a corpus or a decision table, and audits it."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from urllib.parse import quote as escaped

from roughevalkit.annotations import Contents
from roughevalkit.annotations.listings import warn_of_repeats
from roughevalkit.audits import corpus, table
from roughevalkit.audits.figures import audit
from roughevalkit.audits.result import NO_LABEL, Audit, Consistency
from roughevalkit.audits.settings import AuditSettings, Listing
from roughevalkit.errors import InputError, OptionError
from roughevalkit.files.folders import all_files_in, files_in
from roughevalkit.formats.registry import format_named
from roughevalkit.inputs.loading import Input, load, options_for, original
from roughevalkit.inputs.pairing import is_folder
from roughevalkit.inputs.parsing import Folder
from roughevalkit.inputs.projects import with_projects_opened
from roughevalkit.inputs.survey import survey_folder
from roughevalkit.lattices.choices import file_written_out
from roughevalkit.options import Options
from roughevalkit.problems import Log, listing
from roughevalkit.rough.reducts import TOO_MANY
from roughevalkit.scoring.inputs_read import InputRead, add_up_inputs
from roughevalkit.scoring.pipeline import common_format
from roughevalkit.scoring.summary import unused_map_warnings


class Auditor:
    def __init__(
        self,
        given: Sequence[str] | None,
        settings: AuditSettings,
        listed: Listing,
        options: Options,
    ) -> None:
        self._given, self._settings, self._listed = given, settings, listed
        self._options, self._log = options, Log()
        self._unused = frozenset[str]()

    def of_table(self, sources: Sequence[Input], decision: str) -> Consistency:
        options, log = self._options, self._log
        if idle := [name for name in options.changed() if name not in table.HEEDED]:
            raise OptionError(f"{idle[0]} is for annotations, and not for a table with --decision")
        files = [
            (str(source), path) if is_folder(source) else (None, path)
            for source in sources
            for path in (all_files_in(Path(source)).values() if is_folder(source) else [source])
        ]
        tables = [table.read_decisions(original(path), decision, options, log) for _, path in files]
        objects = table.objects_of(tables, decision, self._given, options, log)
        pairs = zip(tables, files, strict=True)
        inputs = [table.how_read(own, folder or own.source) for own, (folder, _) in pairs]
        self._unused = options.unused_entries()
        return self._result({"table": audit(objects, self._settings, self._listed)}, inputs)

    def of_corpus(self, sources: Sequence[Input], wanted: Sequence[str]) -> Consistency:
        log = self._log
        files = [file for source in sources for file in self._read(source)]
        for source in sources:
            self._options = options_for(source, self._options)
        known = common_format(files)
        files = [part for file in known.name_layers(files) for part in file.by_annotator()]
        if self._settings.fold_words and all(file.text is None for file in files):
            raise OptionError(
                "fold_words needs a text, and a table has none; fold its column first"
            )
        layers = {}
        for name in self._layers(files, wanted):
            having = [file for file in files if name in file.layers]
            for file in having:
                file.log.on_comparing(name, log)
                warn_of_repeats(replace(file, layers={name: file.layers[name]}), log)
            objects = corpus.objects_of(files, name, self._given, self._settings.fold_words, log)
            layers[name] = audit(objects, self._settings, self._listed)
        self._unused = frozenset.intersection(*(file.unused_entries for file in files))
        return self._result(layers, [InputRead.of("corpus", file, {}, None) for file in files])

    def _read(self, source: Input) -> Iterator[Contents]:
        for given in with_projects_opened([source], (), self._log):
            folder, paths = None, [given]
            if is_folder(given):
                paths = list(files_in(Path(given), self._log).values())
                folder = survey_folder(str(given), paths, self._options)
                self._log.count_by_folder({str(path): str(given)} for path in paths)
            for path in paths:
                for file in self._load(path, folder):
                    self._log.absorb(file.log)
                    yield file_written_out(file, "`consistency`")

    def _load(self, path: Input, folder: Folder | None) -> Sequence[Contents]:
        """A CSV file may pass for another format, so every error about one names the way out."""
        try:
            return load(path, self._options, folder=folder).files
        except InputError as fault:
            if (
                not str(fault.source)
                .lower()
                .removesuffix(".gz")
                .endswith((".csv", ".tsv", "dataframe"))
            ):
                raise
            message = f"{fault.message}. For a decision table, name its decision with --decision"
            raise InputError(message, fault.source, fault.line) from None

    def _layers(self, files: Sequence[Contents], wanted: Sequence[str]) -> Sequence[str]:
        offered = list(dict.fromkeys(name for file in files for name in file.layers))
        if unknown := [name for name in wanted if name not in offered]:
            raise OptionError(f"no layer {listing(unknown)}; there are {listing(offered, 20)}")
        usual = format_named(files[0].format).audited_layers
        given = [name if name in offered else name.lower() for name in self._given or ()]
        others = [x for x in offered if (x in usual or not usual) and x not in given]
        filled = [x for x in others if any(len(file.layers.get(x, ())) for file in files)]
        if not wanted and not filled and len(others) < len(offered) and not usual:
            raise OptionError("given is every layer that has items, so none is left to predict")
        if "head_words" in given:
            arcs = {
                x for file in files for x, own in file.layers.items() if own.rules.has_dependent
            }
            filled = [x for x in filled if x in arcs] or filled
        return wanted or filled

    def _result(self, layers: Mapping[str, Audit], inputs: Sequence[InputRead]) -> Consistency:
        return Consistency(
            signature=self._signature(layers),
            settings=self._settings,
            inputs=tuple(add_up_inputs(([own] for own in inputs), 0)),
            warnings=(*self._log.warnings(list(layers)), *unused_map_warnings(self._unused)),
            notes=tuple(note for name, own in layers.items() for note in _notes(name, own)),
            layers=layers,
        )

    def _signature(self, layers: Mapping[str, Audit]) -> str:
        given = dict.fromkeys(name for own in layers.values() for name in own.given)
        is_whole_table = self._given is None and self._settings.decision is not None
        said = "(all)" if is_whole_table else ",".join(map(escaped, given))
        usual = vars(AuditSettings())
        changed = {
            k: v for k, v in vars(self._settings).items() if v != usual[k] and k != "reducts"
        }
        parts = [self._options.signature(always=()), f"given:{said}"]
        for name, value in changed.items():
            parts.append(
                f"{name.replace('_', '-')}:{'yes' if value is True else escaped(str(value))}"
            )
        return "|".join(parts)


def _notes(name: str, own: Audit) -> Iterator[str]:
    if own.open_choices:
        yield (
            f"{name}: the input leaves some labels undecided (open choices: {own.open_choices}, "
            f"places: {own.open_places}). These are no slips, and are left out of every figure."
        )
    if own.unmarked:
        yield (
            f"{name}: where a marked phrase also stands unmarked, that is an object with {NO_LABEL}"
            f" ({own.unmarked} of the {own.objects})."
        )
    if own.reducts_complete is False:
        yield f"{name}: {TOO_MANY}. It need not be the smallest. The core is exact."
