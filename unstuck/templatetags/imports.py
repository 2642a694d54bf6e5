import re

from django import template

from forum.importers.fields import is_web_address
from forum.importers.naming import site_of

CREATIVE_COMMONS = re.compile(r"CC (BY(?:-NC)?(?:-SA|-ND)?) (\d\.\d)")  # CC BY-SA 4.0

register = template.Library()


@register.filter
def site_name(url: str) -> str:
    """Empty for anything that a page must not link to."""
    return site_of(url) if is_web_address(url) else ""


@register.filter
def licence_url(licence: str) -> str:
    found = CREATIVE_COMMONS.fullmatch(licence)
    return f"https://creativecommons.org/licenses/{found[1].lower()}/{found[2]}/" if found else ""
