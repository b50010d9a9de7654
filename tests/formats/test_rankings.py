import gzip

import pytest

from roughevalkit import InputError, OptionError
from roughevalkit.formats.rankings import read_order, read_rankings
from roughevalkit.problems import Log
from roughevalkit.ranking import CycleError, PartialOrder

DIAMOND = PartialOrder.from_chains([["a", {"b", "c"}, "é"]])
NAMES = "".join(f"# ALTERNATIVE NAME {n}: {name}\n" for n, name in enumerate("abcé", 1))
SAME_ORDER = [
    "a > b = c > é\n",
    '# note\n\na>b ≻ e\u0301  # note > x\n"a" > c > é',
    "better,worse\na,b\na,c\nb,é\nc,é\na,b\n",
    "item,score\né,-1\nb,2.5\nc,2.50\na,1e3\n",
    "Rank;Item\n1;a\n2,5;b\n2,5;c\n;\n4;é\n",
    "query\titem\trank\nq\ta\t1\nq\tb\t2\nq\tc\t2\nq\té\t3\n",
    NAMES + "1: 1, {2, 3}, 4\n",
    "4\n1,a \n2,b\n3,c\n4,é\n1,1,1\n1,1,{2,3},4\n",
]


@pytest.fixture
def read(write):
    def order_and_warnings(content, encoding=None):
        log = Log()
        return read_order(write("order", content), encoding, log), log.warnings()

    return order_and_warnings


@pytest.mark.parametrize("text", SAME_ORDER)
def test_every_format_gives_the_same_order_however_it_is_saved(read, text):
    windows = text.replace("\n", "\r\n")
    for content in (text, windows.encode("utf-16"), gzip.compress(windows.encode("utf-8-sig"))):
        assert read(content) == (DIAMOND, [])


def test_a_named_encoding(read):
    assert read(SAME_ORDER[0].encode("latin-1"), "latin-1") == (DIAMOND, [])


def test_quotes_let_a_name_hold_anything(read):
    order, warnings = read('"#1" > "a > ""b""" > C# > "x, y" > system #2 > B- > 5" disk\n')
    assert order.items == ("#1", 'a > "b"', "C#", "x, y", "system #2", "B-", '5" disk')
    assert (order.is_total, warnings) == (True, [])


def test_a_tie_passes_no_pair_on(read):
    assert list(read("a = b\na > c\n")[0].pairs()) == [("a", "c")]


@pytest.mark.parametrize(
    ("text", "line", "message"),
    [
        ("a > b\n\nc > d > c\n", 3, "'c' is twice"),
        ("a > b\nc < d\n", 2, "holds '<'"),
        ("a -> b\n", 1, "holds '->'"),
        ("a > b ≥ c\n", 1, "holds '≥'"),
        ("a >= b\n", 1, "lacks a name"),
        ("a > b >\n", 1, "lacks a name"),
        ('a > "b > c\n', 1, "open quote"),
        ("\nname,points\na,1\n", 2, "starts with 'name,points'"),
        ('<?xml version="1.0"?>\n<a/>', 1, "starts with"),
        ("item,score\n", 1, "has no row"),
        ("item,score,better,worse\na,1,a,b\n", 1, "either better and worse"),
        ("item,score\na,1\nb,NaN\n", 3, "'NaN': not a number"),
        ("item,score\na,1\nb,\n", 3, "score is blank"),
        ("query,item,score\nq,a,1\n,b,2\n", 3, "query is blank"),
        ("item,score\na,1\nb,1,5\n", 3, "3 cells"),
        ("item,score\na,1\nb,2\na,3\n", 4, "'a' has the score '3' here and '1' on line 2"),
        ("ranker,item,rank\nx,a,1\ny,a,1\nx,a,1\n", 4, "'a' is twice in one ranking"),
        ("item,score,rank\na,0.1,1\nb,0.2,2\n", 3, "higher score than line 2, but a worse rank"),
        ("better,worse\na,b\nb,b\n", 3, "'b': is also the worse"),
        ("query,better,worse\np,a,b\nq,a,b\n", None, "give a single order"),
        (NAMES + "1: 1,2,{1,3}\n", 5, "'a' is twice"),
        (NAMES + "1: 1,5\n", 5, "alternative 5 is not in the header"),
        (NAMES + "1: 1,{2,3\n", 5, "is no vote"),
        (NAMES + "1: 1 2\n", 5, "is no vote"),
        (NAMES + "# ALTERNATIVE NAME 1: z\n1: 1\n", 5, "another name on line 1"),
        (NAMES + "# DATA TYPE: cat\n1: {1,2},{}\n", 5, "type 'cat'"),
        (NAMES, 1, "holds no vote"),
        ("# NUMBER ALTERNATIVES: 99999999999\n1: 1,2\n", 1, "over the limit"),
        ("3\n1,a\n2,b\n", 3, "numbers of voters"),
    ],
)
def test_errors_give_file_and_line(read, text, line, message):
    with pytest.raises(InputError, match=message) as caught:
        read(text)
    assert (caught.value.source[-5:], caught.value.line) == ("order", line)


@pytest.mark.parametrize(
    ("text", "lines"),
    [
        ("a > b\nx > y\nb > c\n\nc > a\n", "1, 3, 5"),
        ("better,worse\na,b\nb,c\nx,a\nc,a\n", "2, 3, 5"),
        ("ranker,better,worse\nr,a,b\ns,c,b\nr,b,c\nr,c,a\n", "2, 4, 5"),
    ],
)
def test_a_cycle_is_named_with_its_lines(read, text, lines):
    with pytest.raises(CycleError, match=rf":5: .* a > b > c > a \(lines {lines}\)") as caught:
        read(text)
    assert caught.value.cycle == ("a", "b", "c")


@pytest.mark.parametrize(
    ("text", "warning"),
    [
        ("a > b, c\n", "read as one item; write a tie with ="),
        ("better,worse\na,b\nc,Ａ.\n", "look alike are different items ('a', 'Ａ.')"),
        ("3: a > b\n", "(line 1 '3: a')"),
        ("My list\na > b\n", "line has no > or ="),
        ("#1 > #2\na > b\n", "skipped as a comment"),
        ("better,worse,count\na,b,3\n", "column is ignored ('count')"),
        ("item,score,rank\na,2,1\nb,1,3\nc,1,2\n", "column is ignored ('rank')"),
        ("item,score\na,9007199254740992\nb,9007199254740993\n", "cannot tell apart are tied"),
        ("ranker,better,worse\nx,a,b\ny,b,c\n", "several voters are merged"),
        (NAMES + "1: 1,2,3\n", "in no ranking, so incomparable ('é')"),
        (NAMES + "1: 1,2,3,4\n0: 2,1\n", "count of 0 is skipped (line 6)"),
        (NAMES + "# NUMBER VOTERS: 2\n1: 1,2,3,4\n", "is 2 in the header, but the file holds 1"),
        (NAMES + "# NUMBER UNIQUE ORDERS: 2\n1: 1,2,3,4\n", "ORDERS is 2 in the header"),
        (NAMES + "# NUMBER ALTERNATIVES: 5\n1: 1,2,3,4\n", "ALTERNATIVES is 5 in the header"),
        (NAMES + "# DATA TYPE: soc\n1: 1,{2,3},4\n", "has a tie, though the type is soc"),
    ],
)
def test_what_is_guessed_or_dropped_is_a_warning(read, text, warning):
    (found,) = read(text)[1]
    assert warning in found


def test_alternatives_with_one_name_stay_apart(read):
    names = "".join(f"# ALTERNATIVE NAME {n}: {x}\n" for n, x in enumerate(["a", "a", "a (1)"], 1))
    order, (warning,) = read(names + "1: 2,3,1\n")
    assert list(order.maximal_chains()) == [("a (2)", "a (1)", "a (1) (1)")]
    assert "share a name" in warning


def test_votes_with_no_header_keep_their_numbers(read):
    assert list(read("1: 10,2\n")[0].pairs()) == [("10", "2")]


def test_the_format_can_be_named(write):
    both = write("both.csv", "item,score,better,worse\na,1,x,y\nb,2,x,z\n")
    for name, items in (("scores", {"a", "b"}), ("pairs", {"x", "y", "z"})):
        assert set(read_rankings(both, None, Log(), name).queries[None].items) == items
    with pytest.raises(InputError, match="needs the header better,worse"):
        read_rankings(write("chain.txt", "a > b"), None, Log(), "pairs")
    with pytest.raises(OptionError, match="input_format is 'xml'"):
        read_rankings(both, None, Log(), "xml")


def test_too_many_related_items_are_refused_by_file(read):
    with pytest.raises(InputError, match=r"order: 20,002 items are too many"):
        read("better,worse\n" + "".join(f"a{n},b{n}\n" for n in range(10_001)))
