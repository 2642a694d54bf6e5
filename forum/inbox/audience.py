"""Who should hear of an event, the most personal reason first."""

from collections.abc import Callable
from datetime import timedelta

from forum.inbox.follows import follows_of
from forum.inbox.telling import Reason
from forum.mentions import MOST_MENTIONS, mentioned_in
from forum.models import Event, Follow, Notification, Post, Question
from forum.tags import current_links

Kind = Notification.Kind
NEW_FOR = timedelta(days=2)  # tagging an older question is tidying, which the tag's followers can do without


def reasons_for(event: Event) -> list[Reason]:
    if event.post is None:
        return []
    return [reason for find in AUDIENCES.get(event.kind, []) for reason in find(event, event.post)]


def _mentioned(event: Event, post: Post) -> list[Reason]:
    """The cap holds over all of a post's edits."""
    if post.source:
        return []
    told = set(Notification.objects.filter(post=post, kind=Kind.MENTION).values_list("user", flat=True))
    named = [user_id for user_id in mentioned_in(post.body_html) if user_id != post.author_id]
    new = [user_id for user_id in named if user_id not in told]
    return [Reason(user_id, Kind.MENTION, post) for user_id in new[: max(MOST_MENTIONS - len(told), 0)]]


def _of_a_reply(event: Event, post: Post) -> list[Reason]:
    kind = Kind.ANSWER if post.is_answer else Kind.COMMENT
    return [Reason(user_id, kind, post) for user_id in _followers(event, post)]


def _of_an_acceptance(event: Event, post: Post) -> list[Reason]:
    if not Question.objects.filter(accepted_answer=post).exists():
        return []  # taken back already
    user_ids = [post.author_id, *_followers(event, post)]
    return [Reason(user_id, Kind.ACCEPTED, post) for user_id in user_ids if user_id]


def _of_a_merge(event: Event, post: Post) -> list[Reason]:
    if post.author_id is None:
        return []
    target_id = event.details["into"] if event.kind == Event.Kind.MERGED else None
    if target_id and not Question.objects.filter(pk=target_id).exists():
        return []  # a sample, removed since
    return [Reason(post.author_id, Kind.MERGE, post, other_id=target_id)]


def _of_a_hiding(event: Event, post: Post) -> list[Reason]:
    return [Reason(post.author_id, Kind.HIDDEN, post)] if post.author_id else []


def _of_its_tags(event: Event, post: Post) -> list[Reason]:
    question = post.question
    is_new = event.created_at - question.created_at < NEW_FOR
    if not (post.is_question and is_new) or question.source or question.merged_into_id:
        return []
    tags = current_links().filter(question=question).values("tag")
    follows = Follow.objects.filter(tag__in=tags, is_following=True, since__lte=question.created_at)
    aware = {
        *Notification.objects.filter(post=post).values_list("user", flat=True),
        *question.events.values_list("actor", flat=True),
    }
    followers = set(follows.values_list("user", flat=True))
    return [Reason(user_id, Kind.TAGGED, post) for user_id in followers - aware]


def _followers(event: Event, post: Post) -> list[int]:
    """Whoever came later has seen the post for themselves."""
    return list(follows_of(post.question).filter(since__lte=event.created_at).values_list("user", flat=True))


AUDIENCES: dict[str, list[Callable[[Event, Post], list[Reason]]]] = {
    Event.Kind.ASKED: [_mentioned, _of_its_tags],
    Event.Kind.ANSWERED: [_mentioned, _of_a_reply],
    Event.Kind.COMMENTED: [_mentioned, _of_a_reply],
    Event.Kind.EDITED: [_mentioned, _of_its_tags],
    Event.Kind.TRIAGED: [_of_its_tags],
    Event.Kind.RETAGGED: [_of_its_tags],
    Event.Kind.ACCEPTED: [_of_an_acceptance],
    Event.Kind.HIDDEN: [_of_a_hiding],
    Event.Kind.MERGED: [_of_a_merge],
    Event.Kind.UNMERGED: [_of_a_merge],
}
