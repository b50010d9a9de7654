"""Reports as single HTML files that need no script and make no request."""

from roughevalkit.render.html.agreement_page import agreement_html
from roughevalkit.render.html.page import campaign_html

__all__ = ["agreement_html", "campaign_html"]
