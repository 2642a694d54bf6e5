"""Finds members."""

from enum import StrEnum

from django.db.models import OuterRef, Q, QuerySet, Subquery
from django.utils import timezone

from forum.models import Post, User, Visitor
from forum.permissions import is_admin

PROLIFIC = 200  # posts, which are too many to go through for a page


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


def prolific_members() -> QuerySet[User]:
    return members_with_over(PROLIFIC)


def members_with_over(posts: int) -> QuerySet[User]:
    one_more = Post.objects.filter(author=OuterRef("pk")).values("author")[posts : posts + 1]
    return User.objects.alias(one_more=Subquery(one_more)).filter(one_more__isnull=False)
