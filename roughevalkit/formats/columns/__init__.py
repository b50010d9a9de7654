"""Files with one token a line and its tag in a column, as in CoNLL-2000 and CoNLL-2003."""

from roughevalkit.formats.columns.build import read, read_both
from roughevalkit.formats.columns.sign import looks_like_columns

__all__ = ["looks_like_columns", "read", "read_both"]
