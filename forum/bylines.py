"""Whom a script may be told wrote or did something. On pages, parts/author.html says it."""

from forum.models import User, Visitor
from forum.permissions import is_moderator


def byline(account: User | None, *, reader: Visitor) -> str | None:
    """The username. That of a deleted account would tie its posts together, so only moderators get it."""
    if account is None or (account.kind == User.Kind.DELETED and not is_moderator(reader)):
        return None
    return account.username
