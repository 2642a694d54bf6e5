"""What the settings are read from."""

import os
from collections.abc import Collection
from urllib.parse import SplitResult, urlsplit

from unstuck.home import Home, SetupError

home = Home.locate()
home.create()


def switch(variable: str, *, default: bool) -> bool:
    text = os.environ.get(variable, "").strip()
    if text.lower() in ("on", "true", "yes", "1"):
        return True
    if text.lower() in ("off", "false", "no", "0"):
        return False
    if text:
        raise SetupError(f"{variable} must be on or off, not {text!r}.")
    return default


def names(variable: str) -> list[str]:
    """With commas or spaces between them."""
    return os.environ.get(variable, "").replace(",", " ").split()


def split_url(url: str, *, schemes: Collection[str]) -> SplitResult | None:
    """None unless it names a server, and nothing on it."""
    try:
        parts = urlsplit(url.removesuffix("/"))
        names_server = parts.scheme in schemes and parts.hostname and parts.port != 0
    except ValueError:
        return None
    is_whole = url.isprintable() and " " not in url
    return parts if names_server and is_whole and not (parts.path or parts.query or parts.fragment) else None
