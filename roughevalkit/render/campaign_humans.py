"""The annotators' agreement and the human baseline, in words and tables."""

from __future__ import annotations

from collections.abc import Iterator

from roughevalkit.agreement.figures import Bounds
from roughevalkit.campaigns.campaign import Campaign
from roughevalkit.campaigns.humans import HumanBaseline, ReferenceAgreement
from roughevalkit.measures import LOWER_IS_BETTER
from roughevalkit.render import campaign_words as words
from roughevalkit.render.agreement_words import coefficient, many, span
from roughevalkit.render.blocks import Paragraph, Table
from roughevalkit.render.figures import UNDEFINED, percent

HEADING = "The annotators and the human baseline"
_MOST_ANNOTATORS = 8


def title(campaign: Campaign) -> str:
    lower = " (lower is better)" * (campaign.settings.measure in LOWER_IS_BETTER)
    return f"The annotators' test: mean {words.measure_name(campaign)} against the others{lower}"


def legend(baseline: HumanBaseline) -> dict[str, str]:
    """What each mark of the picture means."""
    line = f"human baseline, {percent(baseline.value)}: the annotators' mean, and no ceiling"
    moved = " (it moves for a system that is scored on less)" * has_other_tests(baseline)
    return {
        "baseline": line + moved,
        "same-test": "a system in each annotator's place, against the same votes",
        "annotator": "one annotator against the vote of the rest",
    }


def has_other_tests(baseline: HumanBaseline) -> bool:
    tests = filter(None, baseline.systems.values())
    return any(percent(own.baseline) != percent(baseline.value) for own in tests)


def pointer(campaign: Campaign) -> list[Paragraph]:
    """For under the leaderboard."""
    text = (
        "These scores are against the whole reference, so do not compare them with the human "
        "baseline. The next section gives each system's score on the annotators' own test."
    )
    return [Paragraph(text)] if campaign.human_baseline else []


def finding(campaign: Campaign, baseline: HumanBaseline) -> Paragraph:
    return Paragraph(
        f"The human baseline is {percent(baseline.value)}: the mean of each annotator's "
        f"{words.measure_name(campaign)} against the vote of the others, on what that annotator "
        "and another saw, with ties sharing equally. Each system takes every annotator's place in "
        "turn, against those same votes on the same units. The baseline is no ceiling: annotators "
        "err too, and a system can exceed it."
    )


def details(campaign: Campaign) -> Iterator[Table | Paragraph]:
    if baseline := campaign.human_baseline:
        yield _systems(campaign, baseline)
        yield Paragraph(" ".join(_notes(campaign, baseline)))
    if campaign.agreement:
        yield _agreement(campaign, campaign.agreement)
        yield Paragraph(
            "The command `roughevalkit agree` gives more: each label, pair and annotator, and "
            "the disputes."
        )


def _systems(campaign: Campaign, baseline: HumanBaseline) -> Table:
    rows = [
        [
            name,
            percent(own.score),
            percent(own.baseline),
            f"{100 * (own.score - own.baseline):+z.2f}",
        ]
        if (own := baseline.systems[name])
        else [name, *[UNDEFINED] * 3]
        for name in campaign.systems
    ]
    headers = ["system", "on the same test", "human baseline", "difference"]
    return Table.numbers(headers, rows, f"{title(campaign)}, in percent")


def _notes(campaign: Campaign, baseline: HumanBaseline) -> Iterator[str]:
    known = {name: score for name, score in baseline.annotators.items() if score is not None}
    if len(known) <= _MOST_ANNOTATORS:
        each = ", ".join(f"{name}: {percent(known[name])}" for name in sorted(known))
        yield f"The annotators' own scores are {each}."
    else:
        low, high = percent(min(known.values())), percent(max(known.values()))
        yield f"The own scores of the {len(known):,} annotators range from {low} to {high}."
    if len(baseline.annotators) == 2:
        yield "With two annotators, the vote of the others is one person's work."
    if words.is_ambiguous(campaign):
        yield "A system with open choices takes its heaviest alternatives, as for top."
    if has_other_tests(baseline):
        yield "Where a system is scored on less than the others, its baseline is too."
    yield "These figures are on this corpus alone: a small difference may be luck."


def _agreement(campaign: Campaign, found: ReferenceAgreement) -> Table:
    def row(name: str, own: Bounds, in_percent: bool = False) -> list[str]:
        ends = dict.fromkeys(map(percent if in_percent else coefficient, (own.worst, own.best)))
        outer = " (outer bounds)" * (not own.exact)
        return [name, " to ".join(ends) + outer, span(own.interval, in_percent)]

    rule = f" (match: {found.match})" * ("|match:exact" not in campaign.signature)
    figures = {
        "Krippendorff's alpha (nominal)": found.alpha,
        **{
            name: Bounds(own.value, own.value, interval=own.interval)
            for name, own in (("Fleiss' kappa", found.fleiss), ("Gwet's AC1", found.ac1))
        },
    }
    rows = [row(f"F between annotators{rule}, in percent", found.f, in_percent=True)]
    rows += [row(name, own) for name, own in figures.items() if own.worst is not None]
    return Table.numbers(
        ["figure", "value", f"{words.share(campaign.settings.confidence)} sampling interval"],
        rows,
        f"Agreement of {many(len(found.annotators), 'annotator')} on {campaign.settings.layer}, "
        f"over the {many(found.units, found.unit)} that two or more saw",
    )
