"""The score of a question with duplicates. Each vote stays on its own post; they are combined on reading."""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass
from typing import Any

from django.db.models import F, QuerySet

from forum.arrays import among
from forum.merges import Tree
from forum.models import Post, Question, Vote
from forum.prepared import prepared


@dataclass(frozen=True)
class Votes:
    score: int
    by_voter: dict[int, int]


def combine_votes(question: Question, openings: Iterable[Post], votes: Iterable[Vote]) -> Votes:
    """`openings` are the texts of the question and its duplicates, and `votes` include all cast on them.

    A person's latest vote counts, once, and never the asker's. Imported points have no voter, and all count.
    """
    counted = {post.pk: post for post in openings if post.question_id == question.pk or not post.deleted_at}
    cast = sorted((vote for vote in votes if vote.post_id in counted), key=lambda vote: vote.created_at)
    imported = sum(post.score for post in counted.values()) - sum(vote.value for vote in cast)
    by_voter = {vote.voter_id: vote.value for vote in cast if vote.voter_id != question.author_id}
    return Votes(imported + sum(by_voter.values()), by_voter)


def combined_scores(duplicate_ids: Mapping[Question, Collection[int]]) -> dict[Question, int]:
    """Of each question, with those duplicates. One query."""
    members = {question: {question.pk, *ids} for question, ids in duplicate_ids.items()}
    rows = _openings_with_votes(list(set().union(*members.values())))
    openings = set(rows)
    votes = [
        Vote(post=row, voter_id=row.voter, value=row.value, created_at=row.cast_at)
        for row in rows
        if row.voter
    ]
    return {
        question: combine_votes(question, [post for post in openings if post.question_id in ids], votes).score
        for question, ids in members.items()
    }


def score_in(tree: Tree, question: Question) -> int:
    return combined_scores({question: [each.pk for each in tree.branch(question)]})[question]


def score_of(post: Post) -> int:
    """As a page shows it."""
    return score_in(Tree(post.question.thread_id), post.question) if post.is_question else post.score


@prepared
def _openings_with_votes(question_ids: list[int]) -> QuerySet[Any]:
    """A post comes once for each of its votes."""
    posts = Post.objects.filter(among("question", question_ids), kind=Post.Kind.QUESTION)
    posts = posts.only("question", "score", "deleted_at")
    return posts.annotate(voter=F("votes__voter"), value=F("votes__value"), cast_at=F("votes__created_at"))
