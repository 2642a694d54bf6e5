"""Voting. A person has one vote on a post, and one on all the questions of a merged thread."""

from django.db import transaction
from django.db.models import F, QuerySet

from forum.actions.ledger import lock_post, lock_writer, record
from forum.merges import Tree, page_of
from forum.models import Event, Post, User, Vote
from forum.pace import check_pace
from forum.permissions import can_vote, is_author, require, require_open


@transaction.atomic
def cast_vote(*, voter: User, post: Post, value: int) -> Post:
    """Locks the thread. `value` is 1, -1, or 0 to take a vote back; repeating it changes nothing.

    A vote stays with the post that it was cast on, and outranks the voter's earlier ones on duplicates.
    Taking it back takes those back too, or one of them would count again.
    """
    post = lock_post(post)
    lock_writer(voter)
    require_open(voter, post.question)
    is_own = is_author(voter, post) or (post.is_question and is_author(voter, page_of(post.question)))
    require(not is_own, "You cannot vote on your own post.")
    require(can_vote(voter, post), "This post takes no votes.")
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


def _counted_with(post: Post) -> QuerySet[Post]:
    if not post.is_question:
        return Post.objects.filter(pk=post.pk)
    page = page_of(post.question)
    questions = Tree(page.thread_id).branch(page)
    return Post.objects.filter(question__in=questions, kind=Post.Kind.QUESTION, deleted_at=None)


def add_to_score(post_id: int, points: int) -> None:
    Post.objects.filter(pk=post_id).update(score=F("score") + points)
