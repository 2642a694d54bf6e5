"""The numbers on members' profiles. A prolific member's are kept ready on a large forum."""

from collections.abc import Collection
from functools import partial
from typing import NamedTuple

from django.db.models import QuerySet

from forum.keeping import kept
from forum.lists import accepted_answers_by, answered_by
from forum.members import prolific_among
from forum.models import Question, User
from forum.prepared import prepared
from forum.reputation import count_reputations, reputation_of
from forum.subqueries import count_of


class Record(NamedTuple):
    """Of what everyone can see."""

    asked: int
    answered: int
    solved: int
    reputation: int


def record_of(member: User) -> Record:
    return _kept_record(member) if prolific_among([member]) else Record(*_count(member))


def reputations(members: Collection[User]) -> dict[int, int]:
    prolific = prolific_among(members)
    points = {member.pk: _kept_record(member).reputation for member in members if member.pk in prolific}
    return points | count_reputations([member for member in members if member.pk not in prolific])


def _kept_record(member: User) -> Record:
    return Record(*kept(f"record of {member.pk}", partial(_count, member)))


def _count(member: User) -> tuple[int, int, int, int]:
    [counts] = _counts(member.pk)
    return *counts, reputation_of(member)


@prepared
def _counts(member_id: int) -> QuerySet[User, tuple[int, int, int]]:
    asked = Question.objects.filter(author=member_id, deleted_at=None)
    counts = map(count_of, (asked, answered_by(member_id), accepted_answers_by(member_id)))
    return User.objects.filter(pk=member_id).values_list(*counts)
