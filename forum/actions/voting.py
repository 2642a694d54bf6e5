"""Voting. A person and their bots have one vote on a post, and one on all of a merged thread's questions."""

from django.db import transaction
from django.db.models import F, QuerySet

from forum.actions.ledger import lock_post, lock_writer, record
from forum.merges import Tree, page_of
from forum.models import Event, Post, Question, User, Vote
from forum.pace import check_pace
from forum.permissions import can_vote, is_author, is_of_household, require, require_open


@transaction.atomic
def cast_vote(*, voter: User, post: Post, value: int) -> Post:
    """Locks the thread. `value` is 1, -1, or 0 to take a vote back; repeating it changes nothing.

    A vote stays with the post that it was cast on, and outranks the voter's earlier ones on duplicates.
    Taking it back takes those back too, or one of them would count again.
    """
    post = lock_post(post)
    lock_writer(voter)
    require_open(voter, post.question)
    _require_impartial(voter, post)
    if post.is_question:
        _require_impartial(voter, page_of(post.question))
    require(can_vote(voter, post), "This post takes no votes.")
    shared = Vote.objects.filter(post__in=_counted_with(post), voter__in=voter.household).exclude(voter=voter)
    require(not (value and shared.exists()), "A member and their bots have one vote, and it is cast here.")
    earlier = list(voter.votes.filter(post__in=_counted_with(post)).order_by("created_at"))
    previous = earlier[-1].value if earlier else 0
    replaced = [vote for vote in earlier if vote.post_id == post.pk or not value]
    if value == previous == (replaced[0].value if replaced else 0):
        return post
    check_pace(voter, Event.Kind.VOTED)

    for vote in replaced:
        vote.delete()
        add_to_score(vote.post_id, -vote.value)
    if value:
        Vote.objects.create(post=post, voter=voter, value=value)
        add_to_score(post.pk, value)
    post.refresh_from_db(fields=["score"])
    record(Event.Kind.VOTED, actor=voter, post=post, value=value, previous=previous)
    return post


def _require_impartial(voter: User, written: Post | Question) -> None:
    require(not is_author(voter, written), "You cannot vote on your own post.")
    require(not is_of_household(voter, written), "A member and their bots cannot vote on each other's posts.")


def _counted_with(post: Post) -> QuerySet[Post]:
    if not post.is_question:
        return Post.objects.filter(pk=post.pk)
    page = page_of(post.question)
    questions = Tree(page.thread_id).branch(page)
    return Post.objects.filter(question__in=questions, kind=Post.Kind.QUESTION, deleted_at=None)


def add_to_score(post_id: int, points: int) -> None:
    Post.objects.filter(pk=post_id).update(score=F("score") + points)
