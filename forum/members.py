"""Finds members, for moderators."""

from enum import StrEnum

from django.db.models import Q, QuerySet
from django.utils import timezone

from forum.models import User, Visitor
from forum.permissions import is_admin


class Group(StrEnum):
    EVERYONE = "everyone"
    STAFF = "staff"
    SUSPENDED = "suspended"


def find_members(user: Visitor, *, words: str = "", group: str = Group.EVERYONE) -> QuerySet[User]:
    """Imported authors, who can be many, are found only by name. Only an admin can search addresses."""
    members = User.objects.exclude(kind=User.Kind.DELETED)
    if words:
        named = Q(username__icontains=words) | Q(display_name__icontains=words)
        members = members.filter(named | Q(email__icontains=words) if is_admin(user) else named)
    if group == Group.STAFF:
        return members.filter(role__gte=User.Role.MODERATOR)
    if group == Group.SUSPENDED:
        return members.filter(suspended_until__gt=timezone.now())
    return members if words else members.exclude(kind=User.Kind.IMPORTED)
