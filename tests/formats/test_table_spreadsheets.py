"""One table, as spreadsheets and people save it."""

import unicodedata

import pytest

from roughevalkit import InputError, read

CLEAN = "sentence,label,start,end,choice,weight\ns1,entité,3,4,c,0.75\ns1,lieu,3,5,c,0.25\n"
HEADER, *ROWS = CLEAN.splitlines(keepends=True)


def items(path, **options):
    return read(path, **options).items().drop(columns="line").to_dict("records")


def quoted(text, delimiter):
    return "\n".join(delimiter.join(f'"{c}"' for c in row.split(",")) for row in text.splitlines())


QUIET = {
    "tabs": CLEAN.replace(",", "\t"),
    "semicolons": CLEAN.replace(",", ";"),
    "decimal commas": CLEAN.replace(",", ";").replace(".", ","),
    "tabs and decimal commas": CLEAN.replace(",", "\t").replace(".", ","),
    "quotes": quoted(CLEAN, ","),
    "tabs and quotes": quoted(CLEAN, "\t"),
    "header case and spaces": HEADER.upper().replace(",", " , ") + "".join(ROWS),
    "empty rows": f"\n{HEADER},,,,,\n\n{ROWS[0]}  \n{ROWS[1]},,,,,\n",
    "empty columns": CLEAN.replace("\n", ",,\n"),
    "positions as floats": CLEAN.replace("3,4", "3.0,4.00"),
    "exponents": CLEAN.replace("0.75", "7.5E-01"),
    "no last newline": CLEAN.rstrip(),
    "crlf": CLEAN.replace("\n", "\r\n"),
    "cr": CLEAN.replace("\n", "\r"),
    "nfd": unicodedata.normalize("NFD", CLEAN),
    "byte-order mark": CLEAN.encode("utf-8-sig"),
    "utf-16": CLEAN.replace(",", "\t").replace("\n", "\r\n").encode("utf-16"),
    "utf-32": CLEAN.encode("utf-32"),
}
WARNED = {
    "above the header": "Results, May,,,,\n\n" + CLEAN,
    "spaces around": CLEAN.replace("lieu", "lieu "),
    "no name": f",{HEADER}0,{ROWS[0]}1,{ROWS[1]}",
    "repeated header": HEADER + ROWS[0] + "\ufeff" + HEADER + ROWS[1],
    "no byte-order mark": CLEAN.encode("utf-16-be"),
}


@pytest.mark.parametrize("name", [*QUIET, *WARNED])
def test_a_variant_reads_like_the_clean_file(write, name):
    path = write("variant.txt", (QUIET | WARNED)[name])
    assert items(path) == items(write("clean.csv", CLEAN))
    assert [name in warning for warning in read(path).warnings] == [True] * (name in WARNED)


def test_windows_1252_is_refused_until_it_is_named(write):
    path = write("old.csv", CLEAN.encode("cp1252"))
    with pytest.raises(InputError, match=r"old\.csv:2: .*--encoding"):
        read(path)
    assert items(path, encoding="windows-1252") == items(write("clean.csv", CLEAN))


def test_a_point_before_three_digits_is_unclear_between_semicolons(write):
    with pytest.raises(InputError, match="decimals or thousands"):
        read(write("t.csv", "sentence;label;choice;weight\n1;A;c;1.500\n1;B;c;900\n"))
    sure = read(write("t.csv", "sentence;label;choice;weight\n1;A;c;1.500\n1;B;c;0.5\n"))
    assert list(sure.items()["weight"]) == [1.5, 0.5]


def test_a_lone_quote_is_a_label_between_tabs(write):
    path = write("t.tsv", 'sentence\tlabel\n1\t"\n2\tA\n3\t"\n')
    assert list(read(path).items()["label"]) == ['"', "A", '"']


def test_quotes_may_hide_tabs_and_line_breaks(write):
    path = write("t.tsv", 'sentence\tnote\tlabel\n1\t"a\tb"\tA\n2\t"c\nd"\tB\n3\t\tC\n')
    found = read(path).items()
    assert list(found["note"]) == ["a\tb", "c\nd", ""]
    assert list(found["line"]) == [2, 3, 5]


def test_a_long_cell_is_read(write):
    path = write("t.csv", f'sentence,label,note\n1,A,"{"x" * 200_000}\ny"\n')
    assert len(read(path).items()["note"][0]) == 200_002
