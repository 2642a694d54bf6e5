"""What a member's posts have earned. It is counted when it is read, so no undoing can leave it wrong."""

from collections import Counter
from collections.abc import Collection

from django.contrib.auth.models import AnonymousUser
from django.db.models import BigIntegerField, Count, Exists, OuterRef
from django.db.models.functions import Coalesce

from forum.access import visible_posts
from forum.models import Post, Question, User, Vote

VOTE_POINTS = {
    (Post.Kind.QUESTION, Vote.Value.UP): 5,
    (Post.Kind.ANSWER, Vote.Value.UP): 10,
    (Post.Kind.QUESTION, Vote.Value.DOWN): -2,
    (Post.Kind.ANSWER, Vote.Value.DOWN): -2,
}
ACCEPTED_POINTS = 15


def reputation_of(member: User) -> int:
    return count_reputations([member])[member.pk]


def count_reputations(members: Collection[User]) -> dict[int, int]:
    """Only posts that everyone can see count, and solving one's own or one's bot's question earns nothing."""
    posts = visible_posts(AnonymousUser()).filter(author__in=members)
    points: Counter[int] = Counter()
    votes = posts.filter(votes__isnull=False).values_list("author", "kind", "votes__value")
    for author, kind, value, count in votes.annotate(Count("pk")):
        points[author] += VOTE_POINTS[kind, value] * count
    accepted = posts.filter(Exists(Question.objects.filter(accepted_answer=OuterRef("pk"))))
    asker = Coalesce("question__author__owner", "question__author", 0, output_field=BigIntegerField())
    for_others = accepted.alias(asker=asker).exclude(asker=Coalesce("author__owner", "author"))
    for author, count in for_others.values_list("author").annotate(Count("pk")):
        points[author] += ACCEPTED_POINTS * count
    return {member.pk: max(points[member.pk], 0) for member in members}
