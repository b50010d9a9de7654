"""A spreadsheet's header cell may hold a line break, which is then saved inside quotes."""

import pytest

from roughevalkit import InputError, agree, campaign_from_scores, resolve, score
from roughevalkit.files.delimited import find_header, read_table
from roughevalkit.problems import Log


@pytest.mark.parametrize("delimiter", ",;\t")
@pytest.mark.parametrize("title", ["", "Ratings\n", '"Stray quote\n'])
@pytest.mark.parametrize("last", ["5,6\n", "5\n"])
def test_names_cells_and_lines(delimiter, title, last):
    data = f'{title}"a\nb","c\n\nd"\n3,4\n{last}'.replace(",", delimiter).encode()
    header = find_header(data, lambda names: len(names) > 1)
    table = read_table("t", data, header, Log())
    assert list(table.columns) == ["a\nb", "c\n\nd"]
    assert table.column("a\nb").texts() == ["3", "5"]
    assert table.lines.tolist() == [n + bool(title) for n in (5, 6)]


def test_wide_tables(write):
    ratings = write("r.csv", 'item,"Ann\n(lead)",Bo\n1,x,x\n2,y,x\n')
    assert agree(ratings, wide=True, resamples=0).to_dict()["annotators"] == ["Ann\n(lead)", "Bo"]
    with pytest.raises(InputError) as fault:
        campaign_from_scores(write("s.csv", 'model,"news\n(F1)",law\na,1,2\nb,x,3\n'), wide=True)
    assert fault.value.line == 4


@pytest.mark.parametrize("note", ["n", '"n\nn"'])
def test_resolve_keeps_the_header(write, tmp_path, note):
    header = 'sentence,"my\nnote",label\n'
    files = [write(f"{n}.csv", f"{header}1,{note},x\n2,m,{x}\n") for n, x in enumerate("yzz")]
    resolve(files, gold := tmp_path / "gold.csv")
    assert gold.read_text() == files[1].read_text()
    assert score(gold, files[1]).layers["item"].f.worst == 1
