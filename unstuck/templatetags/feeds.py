import json

from django import template
from django.utils.html import format_html
from django.utils.safestring import mark_safe

from forum.threads import Thread
from unstuck.web.feeds.excerpts import absolute, excerpt
from unstuck.web.feeds.structured_data import qa_page

register = template.Library()
register.filter(absolute)
register.filter(excerpt)


@register.simple_tag
def structured_data(thread: Thread) -> str:
    """Django's `json_script` cannot set the type. Only a "<" can end a script, or begin a comment in it."""
    data = json.dumps(qa_page(thread), ensure_ascii=False).replace("<", "\\u003c")
    return format_html('<script type="application/ld+json">{}</script>', mark_safe(data))
