import pytest
from click.testing import CliRunner

from roughevalkit.cli import main


@pytest.fixture
def run():
    """Run the command line in this process. A traceback fails the test."""

    def invoke(*arguments, stdin=None):
        return CliRunner().invoke(main, list(map(str, arguments)), stdin, catch_exceptions=False)

    return invoke


@pytest.fixture
def poster(corpora):
    return corpora / "poster/hypothesis.xml", corpora / "poster/reference.xml"


@pytest.fixture
def tables(write):
    """Two of three items are right, out of four."""
    header = "sentence,start,end,label\n"
    hyp = write("hyp.csv", header + "1,0,1,PER\n1,2,3,LOC\n2,0,1,LOC\n")
    ref = write("ref.csv", header + "1,0,1,PER\n1,2,3,LOC\n2,0,1,PER\n2,3,5,LOC\n")
    return hyp, ref
