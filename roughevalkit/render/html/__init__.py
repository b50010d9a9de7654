"""A campaign as one HTML file that needs no script and makes no request."""

from roughevalkit.render.html.page import campaign_html

__all__ = ["campaign_html"]
