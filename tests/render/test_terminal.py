from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st

from roughevalkit.render.blocks import Heading, Paragraph, Table
from roughevalkit.render.terminal import to_terminal
from roughevalkit.render.text import width


def test_layout_counts_wide_and_combining_characters():
    table = Table(["label", "n"], [["名詞句", "1"], ["e\u0301", "10"]], {1}, "Title")
    assert to_terminal([Heading("Top"), table, Paragraph("[bold]End")]).splitlines() == [
        *["Top", "===", "", "Title"],
        "label    n",
        "------  --",
        "名詞句   1",
        "e\u0301       10",
        *["", "[bold]End"],
    ]


def test_hidden_characters_are_made_visible():
    text, shown = "\x1b[31m\u202e\n\x9b\udc80", r"\x1b[31m\u202e\n\x9b\udc80"
    blocks = [Heading(text), Paragraph(text), Table([text], [[text]], title=text)]
    assert to_terminal(blocks).count(shown) == 5


def test_a_long_signature_breaks_after_a_bar():
    text = "|".join(f"setting:{number}" for number in range(30))
    lines = to_terminal([Paragraph(text)]).splitlines()
    assert "".join(lines) == text
    assert [line[-1] for line in lines] == ["|", "|", "|", "|", "9"]


@given(
    texts=st.lists(st.text("ab 名é|/", max_size=200), min_size=1, max_size=8),
    numbers=st.lists(st.integers(0, 10**15).map(str), max_size=14),
)
def test_any_table_fits_and_loses_nothing(texts, numbers):
    cells = [*texts, *numbers]
    table = Table(["h"] * len(cells), [cells], set(range(len(texts), len(cells))), texts[0])
    shown = to_terminal([table])
    assert max(map(width, shown.splitlines())) <= 80
    assert not Counter(numbers) - Counter(shown.split())
    assert not Counter("".join(cells).replace(" ", "")) - Counter(shown)


def test_a_ragged_table_is_refused():
    with pytest.raises(ValueError, match="one cell per header"):
        Table(["a", "b"], [["1"]])
