"""Writes a resolution as brat's two files."""

from __future__ import annotations

from typing import cast

from roughevalkit.errors import OptionError
from roughevalkit.files.rewriting import like_the_original
from roughevalkit.files.source import Source, is_ann
from roughevalkit.formats.brat.patching import Patch
from roughevalkit.formats.documents.picks import Picks
from roughevalkit.formats.draft import Draft
from roughevalkit.problems import Log, quote

_ONE_FILE = "end the name after -o in .jsonl or .csv"


def write(draft: Draft, log: Log) -> dict[str, bytes]:
    picks = Picks(draft, log)
    original = picks.lender.original
    source, encoding = cast("Source", original.source), original.options.encoding
    if source.members:
        raise OptionError(
            f"{source.name} is read as one export, since another input is a single file, and a "
            f"brat file holds one document; {_ONE_FILE}, or give folders throughout"
        )
    document, *others = picks.documents
    if others:
        other = others[0].file.original.contents if others[0].file else others[0].part.contents
        raise OptionError(
            f"{other.source} has a text that {source.name} lacks, which starts "
            f"{quote(others[0].text.strip())}, and a brat file holds one document; {_ONE_FILE}"
        )
    if draft.name != "-" and not is_ann(draft.name):
        raise OptionError(f"-o {draft.name} is to hold brat annotations; end the name in .ann")
    partner = cast("Source", source.partner)
    ann, txt = (source, partner) if is_ann(source.name) else (partner, source)
    written = ann.as_written(encoding, Log()).lstrip("\ufeff")
    lines = [x.removesuffix("\r") for x in written.split("\n" if "\n" in written else "\r")]
    patched = Patch(document, lines, log).lines()
    if patched == lines:
        return {"": ann.raw, ".txt": txt.raw}
    return {"": like_the_original("\n".join(patched).encode(), ann, encoding), ".txt": txt.raw}
