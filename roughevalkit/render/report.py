"""A campaign in any of its formats."""

from __future__ import annotations

import os
from collections.abc import Sequence
from pathlib import PurePath

from roughevalkit.campaigns.campaign import Campaign
from roughevalkit.errors import OptionError
from roughevalkit.files.output import write_file
from roughevalkit.render.campaign import campaign_blocks, campaign_records
from roughevalkit.render.formats import EXTENSIONS, RENDERERS
from roughevalkit.render.records import to_csv, to_json


def report_text(campaign: Campaign, output_format: str, by: Sequence[str] = ()) -> str:
    if output_format == "html":
        from roughevalkit.render.html import campaign_html

        return campaign_html(campaign)
    if output_format in RENDERERS:
        return RENDERERS[output_format](campaign_blocks(campaign, by))
    is_json = output_format == "json"
    return to_json(campaign.to_dict()) if is_json else to_csv(campaign_records(campaign))


def write_report(campaign: Campaign, path: str | os.PathLike[str]) -> None:
    """Save a campaign as `.html`, `.json`, `.csv`, `.md` or `.tex`, by the file's name."""
    extension = PurePath(path).suffix.lower()
    if extension not in EXTENSIONS:
        raise OptionError(f"{os.fspath(path)}: the name must end in one of {' '.join(EXTENSIONS)}")
    write_file(path, report_text(campaign, EXTENSIONS[extension]))
