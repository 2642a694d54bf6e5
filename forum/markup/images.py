"""An image on another site would tell that site who reads the post, so it is shown as a link."""

import re
from fnmatch import fnmatch
from html import escape, unescape

from django.conf import settings
from django.utils.html import format_html
from django.utils.http import url_has_allowed_host_and_scheme

# The sanitiser writes every tag in this one way.
LINK_OR_IMAGE = re.compile(r'<(?P<tag>/a|a|img)(?P<attributes>(?: \w+="[^"]*")*)>')
ATTRIBUTE = re.compile(r' (\w+)="([^"]*)"')
WEB_ADDRESS = re.compile(r"(?P<scheme>https?)://(?P<host>[a-z0-9.-]+(?::[0-9]+)?)(?:/|$)", re.IGNORECASE)
LINK = '<a class="remote-image" href="{}" rel="nofollow ugc noopener noreferrer">{}</a>'


def link_remote_images(html: str) -> str:
    is_in_link = False

    def replace(match: re.Match[str]) -> str:
        nonlocal is_in_link
        if match["tag"] != "img":
            is_in_link = match["tag"] == "a"
            return match[0]
        image = {name: unescape(value) for name, value in ATTRIBUTE.findall(match["attributes"])}
        source = image.get("src", "")
        if _may_load(source):
            return match[0]
        address = WEB_ADDRESS.match(source)
        label = f"Image on {address['host'] if address else 'another site'}"
        if (description := image.get("alt", "")).lower() not in ("", "image"):
            label += f": {description}"
        return escape(label) if is_in_link else format_html(LINK, source, label)

    return LINK_OR_IMAGE.sub(replace, html) if "<img" in html else html


def _may_load(source: str) -> bool:
    if (
        not source
        or source.startswith(f"{settings.SITE_URL}/")
        or url_has_allowed_host_and_scheme(source, None)
    ):
        return True
    address = WEB_ADDRESS.match(source)
    if address is None or address["scheme"].lower() != "https":
        return False
    return any(fnmatch(address["host"].lower(), pattern) for pattern in settings.IMAGE_HOSTS)
