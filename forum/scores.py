"""The score of a question with duplicates. Each vote stays on its own post; they are combined on reading."""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass

from forum.merges import Tree
from forum.models import Post, Question, Vote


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
    """Of each question, with those duplicates. Two queries in all."""
    members = {question: {question.pk, *ids} for question, ids in duplicate_ids.items()}
    posts = Post.objects.filter(question__in=set().union(*members.values()), kind=Post.Kind.QUESTION)
    openings = list(posts.only("question", "score", "deleted_at"))
    votes = list(Vote.objects.filter(post__in=openings))
    return {
        question: combine_votes(question, [post for post in openings if post.question_id in ids], votes).score
        for question, ids in members.items()
    }


def score_in(tree: Tree, question: Question) -> int:
    return combined_scores({question: [each.pk for each in tree.branch(question)]})[question]


def score_of(post: Post) -> int:
    """As a page shows it."""
    return score_in(Tree(post.question.thread_id), post.question) if post.is_question else post.score
