"""Seeded ways to damage a file."""

import gzip
import re

ODD_VALUES = [
    *"_ - -1 0 1 2 99 0.5 1,5 1e308 1e-320 1e999 nan inf 2147483647 99999999999999999999".split(),
    *"1-2 2-1 1-99999999 1.1 0|0 1|2|3 | || A|A A| , ; # * + / \\ ^ $ < > = [ ] { } &".split(),
    *"O B- I-X E-X S-X B-X|I-Y <sent> vide true &amp; &#0; ² ٣ İ ß 名 \u0301 \u202e".split(),
    *["", " ", "\t", "\n", "\n\n", '"', "'", "\xa0", "\x0c", "\x85", "\u2028", "\ufeff", "\x1b[2J"],
    *["9" * 5000, "# weight = 0", "# logprob = -1e9", "# sent_id = 1", "-DOCSTART-"],
]
# Attribute values, XML texts, and the fields of every line-based format.
_CELL = re.compile(rb'(?<==")[^"\n]*(?=")|[^\s,;:/<>^$"={}]+(?![\w:-]*=")')


def _cells(data):
    found = [match.span() for match in _CELL.finditer(data)]
    if data.startswith(b"<"):
        # A damaged tag name never gets past the XML parser.
        return [(start, end) for start, end in found if data[start - 1] in b'">'] or [(0, 0)]
    return found or [(0, 0)]


def _on_lines(change):
    def mutate(data, random):
        lines = data.splitlines(keepends=True) or [b""]
        start = random.randrange(len(lines))
        end = start + random.choice([1, 1, 2, 5, 20])
        lines[start:end] = change(lines[start:end], random)
        return b"".join(lines)

    return mutate


def _truncated(data, random):
    return data[: random.randrange(len(data) + 1)]


def _all_shuffled(data, random):
    lines = data.splitlines(keepends=True)
    return b"".join(random.sample(lines, len(lines)))


def _odd_cell(data, random):
    start, end = random.choice(_cells(data))
    return data[:start] + random.choice(ODD_VALUES).encode() + data[end:]


def _odd_throughout(data, random):
    start, end = random.choice(_cells(data))
    odd = random.choice(ODD_VALUES).encode()
    return re.sub(rb"(?<!\w)%b(?!\w)" % re.escape(data[start:end] or b"x"), lambda _: odd, data)


def _swapped_cells(data, random):
    cells = _cells(data)
    first = random.randrange(len(cells))
    (a, b), (c, d) = cells[first], random.choice(cells[first:][:30])
    return data[:a] + data[c:d] + data[b:c] + data[a:b] + data[d:] if b <= c else data


def _flipped(data, random):
    changed = bytearray(data or b" ")
    changed[random.randrange(len(changed))] ^= 1 << random.randrange(8)
    return bytes(changed)


def _damaged_gzip(data, random):
    return random.choice([_truncated, _flipped])(gzip.compress(data, mtime=0), random)


def _damaged_utf16(data, random):
    wide = data.decode(errors="replace").encode(random.choice(["utf-16", "utf-16-be"]))
    return random.choice([_truncated, _flipped])(wide, random)


EDITS = {
    "truncated": _truncated,
    "lines shuffled": _on_lines(lambda lines, random: random.sample(lines, len(lines))),
    "lines dropped": _on_lines(lambda lines, _: []),
    "lines doubled": _on_lines(lambda lines, _: lines * 2),
    "cells swapped": _swapped_cells,
    "odd cell": _odd_cell,
    "odd throughout": _odd_throughout,
    "bit flipped": _flipped,
}
WRECKS = {
    "all shuffled": _all_shuffled,
    "first line alone": lambda data, _: data.split(b"\n")[0],
    "empty": lambda _, random: random.choice([b"", b"\n \n", b"\xef\xbb\xbf", b"\xff\xfe"]),
    "binary": lambda _, random: random.randbytes(random.choice([3, 300])),
    "damaged gzip": _damaged_gzip,
    "damaged utf-16": _damaged_utf16,
}


def mutants(data, random, edited):
    """One of each wreck, and `edited` files with up to three edits, each with what was done."""
    for name, wreck in WRECKS.items():
        yield name, wreck(data, random)
    for number in range(edited):
        names = [list(EDITS)[number % len(EDITS)]]
        names += random.choices(list(EDITS), k=random.choice([0, 0, 1, 2]))
        changed = data
        for name in names:
            changed = EDITS[name](changed, random)
        yield ", ".join(names), changed
