from django import template
from django.conf import settings

from forum.models import Visitor
from unstuck.signing_in.admission import admits_uninvited
from unstuck.signing_in.second_factor import needs_second_factor

register = template.Library()
register.filter(needs_second_factor)
register.simple_tag(admits_uninvited, name="can_sign_up")


@register.filter
def can_read_forum(user: Visitor | str) -> bool:
    """A page that is drawn without the request has no user."""
    return not settings.PRIVATE or getattr(user, "is_authenticated", False)


@register.simple_tag
def is_private() -> bool:
    return bool(settings.PRIVATE)


@register.simple_tag
def uses_passwords() -> bool:
    return bool(settings.PASSWORDS)


@register.simple_tag
def sign_in_providers() -> list[str]:
    return list(settings.SIGN_IN_PROVIDERS)


@register.filter
def provider_name(provider: str) -> str:
    return settings.SIGN_IN_PROVIDERS[provider]["name"]
