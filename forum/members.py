"""Finds members."""

from collections.abc import Iterable
from enum import StrEnum

from django.db.models import OuterRef, Q, QuerySet, Subquery
from django.utils import timezone

from forum.arrays import among
from forum.models import Post, User, Visitor
from forum.permissions import is_admin
from forum.prepared import prepared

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
    return _with_over(PROLIFIC)


def prolific_among(members: Iterable[User]) -> set[int]:
    return set(_ids_with_over([member.pk for member in members], posts=PROLIFIC))


@prepared
def _ids_with_over(member_ids: list[int], *, posts: int) -> QuerySet[User, int]:
    return _with_over(posts).filter(among("pk", member_ids)).values_list("pk", flat=True)


def _with_over(posts: int) -> QuerySet[User]:
    one_more = Post.objects.filter(author=OuterRef("pk")).values("author")[posts : posts + 1]
    return User.objects.alias(one_more=Subquery(one_more)).filter(one_more__isnull=False)
