"""Pairs the documents that annotators keep in files of different names."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import combinations, pairwise

from roughevalkit.agreement.namesakes import Namesakes
from roughevalkit.annotations import Contents, Sentences
from roughevalkit.annotations.contents import Raters
from roughevalkit.arrays import filled, ints
from roughevalkit.formats.documents.contents import Documents
from roughevalkit.formats.documents.one_list import only_documents
from roughevalkit.formats.documents.pairing import Known, are_similar, pair_documents
from roughevalkit.formats.documents.passages import bare
from roughevalkit.problems import Log, quote


@dataclass(eq=False)
class _Unit:
    """One document, with all its copies that are known so far."""

    places: dict[int, tuple[int, int]]
    """By folder, the number of the namesakes and that of the document in its file."""
    copies: list[Known]

    def homes(self) -> set[int]:
        return {home for home, _ in self.places.values()}


def pair_across_files(groups: Sequence[Namesakes], log: Log) -> list[Namesakes]:
    """Documents that pair across files are taken out of those, and make groups of their own."""
    folders = {folder for group in groups for folder in group.files}
    if len(groups) < 2 or len(folders) < 2:
        return list(groups)
    known = [{n: _documents(file) for n, file in group.files.items()} for group in groups]
    units = [
        unit
        for home, group in enumerate(groups)
        for unit in _units(home, group, known[home])
        if len(unit.places) < len(folders)
    ]
    if not units:
        return list(groups)
    search = _Search(groups, known, units)
    search.run(log)
    return _regrouped(groups, [unit for unit in search.units if len(unit.homes()) > 1])


def documents_of(group: Namesakes) -> Iterator[tuple[frozenset[int], Sequence[Known]]]:
    """For each document in files of one name, the folders that have it and their copies."""
    known = {folder: _documents(file) for folder, file in group.files.items()}
    return ((frozenset(unit.places), unit.copies) for unit in _units(0, group, known))


def _documents(file: Contents) -> list[Known]:
    if isinstance(file, Documents):
        texts = zip(file.sentences.ids, file.passages.written, strict=True)
        return [Known(name, bare(text), text) for name, text in texts]
    if file.text is None:
        return [Known(name, "", "") for name in file.sentences.ids]
    string, bounds = file.text.string, pairwise(file.text.sentence_bounds.tolist())
    return [Known("", string[start:end], string[start:end]) for start, end in bounds]


def _units(home: int, group: Namesakes, known: Mapping[int, Sequence[Known]]) -> list[_Unit]:
    """The documents of files with one name, paired among themselves."""
    units: list[_Unit] = []
    for folder, own in known.items():
        listed = [unit.copies[0] for unit in units]
        if isinstance(group.files[folder], Documents):
            there = pair_documents(own, listed, is_annotator=True).there
        else:
            free = defaultdict[Known, list[int]](list)
            for number, document in enumerate(listed):
                free[document].append(number)
            there = {n: free[x].pop() for n, x in enumerate(own) if free.get(x)}
        for row, document in enumerate(own):
            if row not in there:
                units.append(_Unit({}, []))
            unit = units[there.get(row, -1)]
            unit.places[folder] = home, row
            unit.copies.append(document)
    return units


class _Search:
    """Unites the documents that some annotator lacks with their copies in other files."""

    def __init__(
        self,
        groups: Sequence[Namesakes],
        known: Sequence[Mapping[int, Sequence[Known]]],
        units: list[_Unit],
    ) -> None:
        self.units, self._groups = units, groups
        self._ids = defaultdict[int, set[str]](set)
        self._ids_restart = False
        owner: dict[Known, int] = {}
        self._ids_are_common = False
        for folder, own in (file for files in known for file in files.items()):
            ids = {x.id for x in own if x.id}
            self._ids_restart |= not ids.isdisjoint(self._ids[folder])
            self._ids[folder] |= ids
            for document in (x for x in own if x.id):
                self._ids_are_common |= owner.setdefault(document, folder) != folder

    def run(self, log: Log) -> None:
        self._unite(lambda x: x.id and x.text and x)
        self._unite(lambda x: x.text, lambda units: not self._have_own_ids(units))
        by_id_alone = [] if self._ids_restart else self._unite(lambda x: not x.text and x.id)
        message = (
            "document is paired by its id alone with one in a file of another name; if ids start "
            "anew in each file, make them unique"
        )
        for unit in by_id_alone:
            self._warn(unit, message, log)
        message = (
            "document may be one that another annotator has in a file of another name, but is not "
            "paired with it; if it is, put it in files of one name and give it one id"
        )
        doubtful = {
            unit: None
            for key in (lambda x: x.text, lambda x: x.id)
            for units in self._alike(key)
            for unit in self._doubtful(units)
        }
        for unit in doubtful:
            self._warn(unit, message, log)

    def _alike(self, key: Callable[[Known], Hashable]) -> Iterator[list[_Unit]]:
        """Units with one key, unless that is blank, which are not all in files of one name."""
        found = defaultdict[Hashable, list[_Unit]](list)
        for unit in self.units:
            for value in dict.fromkeys(filter(None, map(key, unit.copies))):
                found[value].append(unit)
        for units in found.values():
            units = [unit for unit in units if unit.places]
            if len(units) > 1 and len({home for unit in units for home in unit.homes()}) > 1:
                yield units

    def _unite(
        self,
        key: Callable[[Known], Hashable],
        fits: Callable[[Sequence[_Unit]], bool] = lambda _: True,
    ) -> list[_Unit]:
        united = []
        for units in self._alike(key):
            folders = [folder for unit in units for folder in unit.places]
            can_be_cut = all(
                isinstance(file, Documents) or file.text is None
                for unit in units
                for home in unit.homes()
                for file in self._groups[home].files.values()
            )
            if can_be_cut and len(set(folders)) == len(folders) and fits(units):
                for other in units[1:]:
                    units[0].places |= other.places
                    units[0].copies += other.copies
                    other.places, other.copies = {}, []
                united.append(units[0])
        return [unit for unit in united if unit.places]

    def _have_own_ids(self, units: Sequence[_Unit]) -> bool:
        """Where annotators go by the same ids, one that another lacks is a document they lack."""

        def is_lacked(one: _Unit, other: _Unit) -> bool:
            return all(x.id and x.id not in self._ids[n] for x in one.copies for n in other.places)

        return (
            self._ids_are_common
            and not self._ids_restart
            and any(is_lacked(a, b) and is_lacked(b, a) for a, b in combinations(units, 2))
        )

    def _doubtful(self, units: Sequence[_Unit]) -> Iterator[_Unit]:
        """Those that could be the document of other annotators in another file."""
        # One unit stands for each set of annotators and file, since an id may recur in every file.
        examples = defaultdict[frozenset[int], dict[frozenset[int], _Unit]](dict)
        for unit in units:
            if len(own := examples[frozenset(unit.places)]) < 2:
                own.setdefault(frozenset(unit.homes()), unit)
        for unit in units:
            if any(
                other.homes() != unit.homes()
                and are_similar(unit.copies[0].text, other.copies[0].text)
                for folders, own in examples.items()
                if folders.isdisjoint(unit.places)
                for other in own.values()
            ):
                yield unit

    def _warn(self, unit: _Unit, message: str, log: Log) -> None:
        folder, (home, row) = min(unit.places.items())
        file, group = self._groups[home].files[folder], self._groups[home]
        found = f"{quote(file.sentences.name(row))} in {group.name}"
        log.warn(file.folder or file.source, message, None, found)


def _regrouped(groups: Sequence[Namesakes], united: Sequence[_Unit]) -> list[Namesakes]:
    """A new group for each set of files that share documents."""
    shared = defaultdict[tuple[tuple[int, int], ...], list[_Unit]](list)
    gone = defaultdict[tuple[int, int], set[int]](set)
    for unit in united:
        shared[tuple(sorted((n, home) for n, (home, _) in unit.places.items()))].append(unit)
        for folder, (home, row) in unit.places.items():
            gone[folder, home].add(row)
    regrouped = []
    for home, group in enumerate(groups):
        files = dict(group.files)
        for folder, file in group.files.items():
            if rows := gone.get((folder, home)):
                files[folder] = _part(file, sorted(set(range(len(file.sentences))) - rows))
        is_emptied = files != group.files and not any(len(x.sentences) for x in files.values())
        regrouped.append(Namesakes(group.name, files, is_emptied))
    for homes, units in shared.items():
        # A table with no row for these documents may still say "nothing here".
        files = {
            folder: _part(file, [])
            for _, home in homes
            for folder, file in groups[home].files.items()
            if file.text is None
        }
        for folder, home in homes:
            own = sorted(unit.places[folder][1] for unit in units)
            files[folder] = _part(groups[home].files[folder], own)
        name = min(groups[home].name for _, home in homes)
        regrouped.append(Namesakes(name, dict(sorted(files.items()))))
    return regrouped


def _part(file: Contents, rows: Sequence[int]) -> Contents:
    """Some documents of an export or a table. The file's warnings stay with the whole."""
    if isinstance(file, Documents):
        return replace(only_documents(file, rows), log=Log())
    there = filled(len(file.sentences), -1)
    there[ints(rows)] = range(len(rows))
    kept = {name: there[layer.sentence] >= 0 for name, layer in file.layers.items()}
    layers = {name: layer.keep(kept[name]).as_read() for name, layer in file.layers.items()}
    if raters := file.raters:
        annotator, saw = raters.seen[0], there[raters.seen[1]]
        of_items = {name: raters.of_items[name][own] for name, own in kept.items()}
        raters = Raters(raters.names, of_items, (annotator[saw >= 0], saw[saw >= 0]))
    ids, lines = file.sentences.ids, file.sentences.lines
    return replace(
        file,
        sentences=Sentences([ids[row] for row in rows], lines[ints(rows)], own_numbers=ints(rows)),
        layers={name: replace(x, sentence=there[x.sentence]) for name, x in layers.items()},
        raters=raters,
        seen=None if file.seen is None else file.seen[ints(rows)],
        log=Log(),
    )
