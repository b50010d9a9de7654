"""The command line. A command imports the library inside its function, so that help is quick."""

from roughevalkit.cli.interrupts import ending_on_ctrl_c

with ending_on_ctrl_c():
    import click

    from roughevalkit.cli.agree import agree
    from roughevalkit.cli.campaign import campaign
    from roughevalkit.cli.compare import compare
    from roughevalkit.cli.consistency import consistency
    from roughevalkit.cli.explain import explain
    from roughevalkit.cli.help import JobGroup
    from roughevalkit.cli.rank import rank
    from roughevalkit.cli.resolve import resolve
    from roughevalkit.cli.score import score
    from roughevalkit.cli.sweep import sweep
    from roughevalkit.cli.validate import validate
    from roughevalkit.version import __version__


@click.group(
    "roughevalkit",
    cls=JobGroup,
    jobs={
        "Develop a model or a grammar": [score, explain, compare, sweep],
        "Rank many systems": [campaign, rank],
        "Build a gold standard": [agree, resolve, consistency],
        "Check a file": [validate],
    },
    context_settings={
        "help_option_names": ["-h", "--help"],
        "max_content_width": 80,
        "show_default": True,
    },
)
@click.version_option(__version__, message="roughevalkit %(version)s")
def main() -> None:
    """Score annotations that leave choices open, with exact bounds.

    \b
    Example:
      roughevalkit score hypothesis.xml reference.xml

    `roughevalkit COMMAND --help` lists a command's options.
    """
