"""The numbers on a member's profile."""

from functools import partial
from typing import Any, NamedTuple

from django.db.models import Case, Exists, F, Func, IntegerField, QuerySet, Subquery, When

from forum import members
from forum.keeping import kept
from forum.lists import accepted_answers_by, answered_by
from forum.models import Question, User
from forum.prepared import prepared
from forum.reputation import count_reputations, reputation_of


class Record(NamedTuple):
    asked: int
    answered: int
    solved: int
    reputation: int


def record_of(member: User) -> Record:
    """Of what everyone can see. A prolific member's is kept ready on a large forum."""
    [counts] = _counts(member.pk, most_posts=members.PROLIFIC)
    if counts[0] is None:
        return Record._make(kept(f"record of {member.pk}", partial(_count, member)))
    return Record._make([*counts, count_reputations([member])[member.pk]])


def _count(member: User) -> tuple[int, ...]:
    [counts] = _counts(member.pk, most_posts=None)
    return *counts, reputation_of(member)


@prepared
def _counts(member_id: int, *, most_posts: int | None) -> QuerySet[User, tuple[Any, ...]]:
    """Nulls, for a member who has more posts than that."""
    asked = Question.objects.filter(author=member_id, deleted_at=None)
    count = Func(F("pk"), function="COUNT", output_field=IntegerField())
    counts: list[Any] = [
        Subquery(rows.values(count=count))
        for rows in (asked, answered_by(member_id), accepted_answers_by(member_id))
    ]
    if most_posts is not None:
        has_more = Exists(members.members_with_over(most_posts).filter(pk=member_id))
        counts = [Case(When(~has_more, then=each)) for each in counts]
    return User.objects.filter(pk=member_id).values_list(*counts)
