"""Lets a result show itself in `print` and in a notebook."""


class Displayed:
    """A base class for the results that `render.report.report_of` knows."""

    def __str__(self) -> str:
        return self._display(in_notebook=False)

    def _repr_html_(self) -> str:
        return self._display(in_notebook=True)

    def _display(self, in_notebook: bool) -> str:
        # The one import against the flow of data. It waits for the call, as render imports results.
        from roughevalkit.render.report import display

        return display(self, in_notebook)
