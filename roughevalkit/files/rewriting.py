"""Gives an edited text the encoding and the line ends of the file that it came from."""

from __future__ import annotations

import codecs
from collections.abc import Iterable, Iterator

from roughevalkit.errors import InputError
from roughevalkit.files.source import Source
from roughevalkit.files.stream import Stream
from roughevalkit.problems import Log, quote


def like_the_original(data: bytes, source: Source, encoding: str | None) -> bytes:
    """`data` is UTF-8 with line feeds. Where the file mixes line ends, the commonest is taken."""
    line_end = _usual_line_end([source.as_written(encoding, Log())])
    return b"".join(_recoded([data], line_end, *source.codec(encoding), source.name))


def like_the_stream(data: Iterable[bytes], stream: Stream, encoding: str | None) -> Iterator[bytes]:
    """The same a chunk at a time, for a file that has been read in portions."""
    found = stream.codec(encoding)
    assert found is not None
    size, codec = found
    mark = next(stream.raw())[:size]
    line_end = _usual_line_end(codecs.iterdecode(stream.raw(), codec))
    return _recoded(data, line_end, mark, codec, stream.name)


def _usual_line_end(texts: Iterable[str]) -> str:
    feeds = returns = both = 0
    last = ""
    for text in texts:
        feeds, returns = feeds + text.count("\n"), returns + text.count("\r")
        both, last = both + text.count("\r\n") + (last + text[:1] == "\r\n"), text[-1:]
    ends = {"\n": feeds - both, "\r\n": both, "\r": returns - both}
    return max(ends, key=ends.__getitem__)


def _recoded(
    data: Iterable[bytes], line_end: str, mark: bytes, codec: str, name: str
) -> Iterator[bytes]:
    yield mark
    texts = (text.replace("\n", line_end) for text in codecs.iterdecode(data, "utf-8"))
    try:
        yield from codecs.iterencode(texts, codec)
    except UnicodeEncodeError as fault:
        raise InputError(
            f"is in {codec}, which cannot hold the {quote(fault.object[fault.start : fault.end])} "
            "of another file; save it as UTF-8",
            name,
        ) from None
