"""Gives an edited text the encoding and the line ends of the file that it came from."""

from __future__ import annotations

from roughevalkit.errors import InputError
from roughevalkit.files.source import Source
from roughevalkit.problems import Log, quote


def like_the_original(data: bytes, source: Source, encoding: str | None) -> bytes:
    """`data` is UTF-8 with line feeds. Where the file mixes line ends, the commonest is taken."""
    written = source.as_written(encoding, Log())
    windows = written.count("\r\n")
    ends = {"\n": written.count("\n") - windows, "\r\n": windows}
    ends["\r"] = written.count("\r") - windows
    text = data.decode().replace("\n", max(ends, key=ends.__getitem__))
    mark, codec = source.codec(encoding)
    try:
        return mark + text.encode(codec)
    except UnicodeEncodeError as fault:
        raise InputError(
            f"is in {codec}, which cannot hold the {quote(text[fault.start : fault.end])} of "
            "another file; save it as UTF-8",
            source.name,
        ) from None
