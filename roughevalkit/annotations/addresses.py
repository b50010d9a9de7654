"""Keeps e-mail addresses out of the names of annotators and documents."""

from __future__ import annotations

import hashlib
import re

_ADDRESS = re.compile(r"\S(?:@|%40)\w")


def without_address(name: str) -> str:
    """A name that holds an e-mail address becomes a digest, which is the same in every file."""
    return f"anon-{digest(name.casefold())}" if _ADDRESS.search(name) else name


def digest(text: str) -> str:
    return hashlib.sha256(text.encode(errors="replace")).hexdigest()[:12]
