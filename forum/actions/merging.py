"""Merging duplicates, and undoing it. Only pointers change: no post, vote or tag is moved."""

from collections.abc import Sequence

from django.core.exceptions import ValidationError
from django.db import transaction
from django.utils import timezone

from forum.actions.accepting import settling
from forum.actions.ledger import lock_question, lock_questions, record
from forum.merges import Tree, check_merge
from forum.models import Event, Question, User
from forum.permissions import is_moderator, require
from pastes.secrets import redact


def merge_questions(*, actor: User, duplicate: Question, target: Question, reason: str = "") -> None:
    merge_several(actor=actor, duplicates=[duplicate], target=target, reason=reason)


@transaction.atomic
def merge_several(*, actor: User, duplicates: Sequence[Question], target: Question, reason: str = "") -> None:
    """Locks all the threads, and merges all or none. Repeating a merge changes nothing.

    The target may be merged itself. Its duplicates then show where it does, and leave with it.
    """
    require(is_moderator(actor), "Only a moderator can merge questions.")
    duplicate_ids = dict.fromkeys(question.pk for question in duplicates)
    locked = lock_questions([target.pk, *duplicate_ids])
    target = locked[target.pk]
    moving = [locked[pk] for pk in duplicate_ids if locked[pk].merged_into_id != target.pk]
    for duplicate in moving:
        check_merge(duplicate, target)

    tree = Tree(target.thread_id, *(duplicate.pk for duplicate in moving))
    with settling(tree):
        for duplicate in moving:
            repoint(tree, duplicate, into=target, by=actor, reason=reason)
    for duplicate in moving:
        opening = tree.questions[duplicate.pk].opening
        record(Event.Kind.MERGED, actor=actor, post=opening, reason=reason, into=target.pk)


@transaction.atomic
def unmerge_question(*, actor: User, duplicate: Question, reason: str = "") -> None:
    """Locks the thread. The question leaves with its own posts, and with what was merged into it."""
    require(is_moderator(actor), "Only a moderator can undo a merge.")
    duplicate = lock_question(duplicate.pk)
    if duplicate.merged_into_id is None:
        raise ValidationError(f"Question {duplicate.pk} is not merged into another.")
    detach(duplicate, actor=actor, reason=reason)


def detach(duplicate: Question, *, actor: User | None, reason: str) -> None:
    """The caller holds the thread's lock, and has checked the actor."""
    tree = Tree(duplicate.thread_id)
    with settling(tree):
        repoint(tree, duplicate, into=None)
    opening = tree.questions[duplicate.pk].opening
    record(Event.Kind.UNMERGED, actor=actor, post=opening, reason=reason, into=duplicate.merged_into_id)


def repoint(
    tree: Tree, question: Question, *, into: Question | None, by: User | None = None, reason: str = ""
) -> Question:
    """Call this inside `settling(tree)`. Records no event, and returns the tree's copy of the question."""
    question = tree.move(question, into=into)
    question.merged_at = timezone.now() if into else None
    question.merged_by, question.merge_reason = by, redact(reason).text
    question.save(update_fields=["merged_into", "merged_root", "merged_at", "merged_by", "merge_reason"])
    brought = [each.pk for each in tree.branch(question)[1:]]
    Question.objects.filter(pk__in=brought).update(merged_root=question.thread_id)
    return question
