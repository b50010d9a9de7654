"""The output formats, by name and by the extension of a file."""

from roughevalkit.render.latex import to_latex
from roughevalkit.render.markdown import to_markdown
from roughevalkit.render.terminal import to_terminal

RENDERERS = {"terminal": to_terminal, "markdown": to_markdown, "latex": to_latex}
"""The formats that show blocks. Others, such as `json` and `csv`, hold data."""

EXTENSIONS = {".json": "json", ".csv": "csv", ".md": "markdown", ".tex": "latex", ".html": "html"}
