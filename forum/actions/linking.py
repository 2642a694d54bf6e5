"""Ties imported threads to each other once both have arrived, in whichever order."""

from collections.abc import Mapping, Sequence
from contextlib import suppress

from django.core.exceptions import ValidationError
from django.db import transaction

from forum.actions.accepting import settling
from forum.actions.ledger import lock_questions
from forum.actions.merging import repoint
from forum.importers.jsonl import FORMAT
from forum.importers.matching import decided_here, own_source, questions_by_id, with_key
from forum.importers.records import Key, Merge
from forum.merges import Tree, check_merge
from forum.models import Event, Post, Question

AT_ONCE = 1_000


def link_duplicates() -> int:
    """Returns how many questions gained the link to their original."""
    waiting = Question.objects.filter(duplicate_of=None).exclude(duplicate_of_source_id="").order_by("pk")
    linked = after = 0
    while questions := list(waiting.filter(pk__gt=after)[:AT_ONCE]):
        candidates = questions_by_id(question.duplicate_of_source_id for question in questions)
        for question in questions:
            if original := _original(question, candidates[question.duplicate_of_source_id]):
                linked += waiting.filter(pk=question.pk).update(duplicate_of=original)
        after = questions[-1].pk
    return linked


def _original(question: Question, candidates: Sequence[Question]) -> Question | None:
    others = [each for each in candidates if each != question]
    if same_source := [each for each in others if each.source == question.source]:
        return same_source[0]
    # One JSON Lines file may hold several sites. A bare number, though, means nothing on another site.
    key = Key(question.source, question.duplicate_of_source_id)
    keys = {each: Key(each.source, each.source_id) for each in others}
    possible = [
        each
        for each, other in keys.items()
        if key.format == other.format == FORMAT
        and not (key.id.isdecimal() and key.names_site and other.names_site)
    ]
    return possible[0] if len(possible) == 1 else None


def restore_merges(*, merges: Mapping[int, Merge], choices: Mapping[int, Key]) -> None:
    """An export's merges, and the answers that were accepted through them, by question."""
    own = own_source()
    for question_id, merge in merges.items():
        if target := Question.objects.filter(with_key(merge.into, own)).first():
            with suppress(ValidationError):  # merged or deleted here in the meantime
                _restore_merge(question_id, target.pk, lends_answer=merge.lends_answer)
    for question_id, key in choices.items():
        if answer := Post.objects.filter(with_key(key, own), kind=Post.Kind.ANSWER).first():
            _restore_choice(question_id, answer)


@transaction.atomic
def _restore_merge(duplicate_id: int, target_id: int, *, lends_answer: bool) -> None:
    """Locks both threads. A merge that a moderator has undone here stays undone."""
    locked = lock_questions([duplicate_id, target_id])
    duplicate, target = locked[duplicate_id], locked[target_id]
    if duplicate.events.filter(kind=Event.Kind.UNMERGED).exists():
        return
    check_merge(duplicate, target)
    tree = Tree(target.thread_id, duplicate_id)
    with settling(tree):
        repoint(tree, duplicate, into=target).lends_answer = lends_answer


@transaction.atomic
def _restore_choice(question_id: int, answer: Post) -> None:
    """Locks the thread."""
    tree = Tree(lock_questions([question_id])[question_id].thread_id)
    if answer.question_id in tree.questions and question_id not in decided_here([question_id]):
        with settling(tree) as choices:
            choices.choose(tree.questions[question_id], answer)
