"""Tags are set by people and by triage, and people win."""

from collections.abc import Iterable, Sequence
from uuid import uuid4

from django.core.exceptions import ValidationError
from django.db import transaction

from forum import limits
from forum.actions.ledger import lock_question, lock_questions, record
from forum.locks import lock_named
from forum.models import Event, Question, Revision, Tag, TagLink, User
from forum.pace import check_pace
from forum.permissions import can_steer, is_moderator, require, require_open
from forum.synonyms import look_up
from forum.tags import clean_tags, resolve_tags, tags_of

MOST_AT_ONCE = 100


@transaction.atomic
def retag_question(
    *, actor: User, question: Question, add: Sequence[str] = (), remove: Sequence[str] = (), reason: str = ""
) -> bool:
    """Locks the thread. Returns whether anything changed; a change is a revision of the question."""
    return _retag(actor, lock_question(question.pk), add, remove, reason)


@transaction.atomic
def retag_questions(
    *,
    actor: User,
    question_ids: Sequence[int],
    add: Sequence[str] = (),
    remove: Sequence[str] = (),
    reason: str = "",
) -> list[int]:
    """Locks the threads. Retags all or none, and returns those that changed. Their events share a `batch`."""
    require(is_moderator(actor), "Only a moderator can retag several threads at once.")
    if not 0 < len(question_ids) <= MOST_AT_ONCE:
        raise ValidationError(f"Choose between 1 and {MOST_AT_ONCE} threads.")
    if not (add or remove):
        raise ValidationError("Name a tag to add or to remove.")
    questions = lock_questions(question_ids)
    for question_id in question_ids:
        if question_id not in questions or questions[question_id].deleted_at:
            raise ValidationError(
                f"Question {question_id} is deleted or does not exist. Nothing was changed."
            )
    batch = {"batch": uuid4().hex} if len(questions) > 1 else {}
    return [
        question_id
        for question_id, question in sorted(questions.items())
        if _retag(actor, question, add, remove, reason, **batch)
    ]


def _retag(
    actor: User, question: Question, add: Sequence[str], remove: Sequence[str], reason: str, **details: str
) -> bool:
    require_open(actor, question)
    require(can_steer(actor, question), "Only the asker or a moderator can retag a question.")
    added, removed = choose_tags(question, add=clean_tags(add), remove=remove)
    if not (added or removed):
        return False
    check_pace(actor, Event.Kind.RETAGGED)

    post = question.opening
    revision = Revision.objects.create(
        post=post,
        number=post.revision + 1,
        editor=actor,
        summary="Retagged",
        title=question.title,
        body=post.body,
        tags_added=added,
        tags_removed=removed,
    )
    post.revision, post.edited_at = revision.number, revision.created_at
    post.save(update_fields=["revision", "edited_at"])
    record(
        Event.Kind.RETAGGED, actor=actor, post=post, reason=reason, added=added, removed=removed, **details
    )
    return True


def choose_tags(
    question: Question, *, add: Sequence[str] = (), remove: Sequence[str] = ()
) -> tuple[list[str], list[str]]:
    """Apply a person's choice, under the thread's lock. Returns the names that this added and removed."""
    if not (add or remove):
        return [], []
    chosen = dict.fromkeys(tags_named(add).values(), TagLink.State.CHOSEN)
    before = tags_of(question)
    # One name may be put in place of its synonym. A merged question's tag is removed here, and kept there.
    unwanted = tags_named(name for name in resolve_tags(remove) if name in before).values()
    removed = {tag: TagLink.State.REMOVED for tag in unwanted if tag not in chosen}
    added = [tag.name for tag in chosen if tag.name not in before]
    if len(added) > len(removed) and len(before) + len(added) - len(removed) > limits.TAGS:
        raise ValidationError(f"“{question.title}” would have more than {limits.TAGS} tags.")
    TagLink.objects.bulk_create(
        [TagLink.between(question, tag, state) for tag, state in (chosen | removed).items()],
        update_conflicts=True,
        unique_fields=["question", "tag"],
        update_fields=["state"],
    )
    return added, [tag.name for tag in removed]


def suggest_tags(question: Question, names: Sequence[str]) -> None:
    """Replace triage's own tags, under the thread's lock. What a person added or removed stays as it is."""
    tags = tags_named(names).values()
    question.tag_links.filter(state=TagLink.State.SUGGESTED).exclude(tag__in=tags).delete()
    links = [TagLink.between(question, tag, TagLink.State.SUGGESTED) for tag in tags]
    TagLink.objects.bulk_create(links, ignore_conflicts=True)


def tags_named(names: Iterable[str]) -> dict[str, Tag]:
    """The tag that each name stands for, made if need be. None is merged away before the transaction ends."""
    names = list(names)
    if not names:
        return {}
    lock_names(shared=True)
    tags = look_up(names)
    # Sorted, so that two transactions which make the same new tags cannot deadlock.
    if new := sorted({tag.name for tag in tags.values() if tag.pk is None}):
        Tag.objects.bulk_create([Tag(name=name) for name in new], ignore_conflicts=True)
        return look_up(names)
    return tags


def lock_names(*, shared: bool = False) -> None:
    """Those who use tags share this lock. Whoever changes what a name stands for holds it alone."""
    lock_named("tag names", shared=shared)
