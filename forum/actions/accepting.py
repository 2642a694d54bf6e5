"""Marking the answer that solved a question. `forum.acceptance` has the rule for merged threads."""

from collections.abc import Iterator
from contextlib import contextmanager

from django.db import transaction

from forum.acceptance import Choices
from forum.actions.ledger import lock_post, record
from forum.actions.solving import mark_solved
from forum.merges import Tree
from forum.models import Event, Post, Question, User
from forum.pace import check_pace
from forum.permissions import can_steer, is_author, is_moderator, require, require_open

SETTLED_FIELDS = ("accepted_answer_id", "own_choice_id", "merged_choice_id", "lends_answer")


@transaction.atomic
def accept_answer(*, actor: User, answer: Post, reason: str = "") -> None:
    """Locks the thread. Replaces any answer that was accepted before."""
    answer = lock_post(answer)
    tree = Tree(answer.question.thread_id)
    question = _steered(actor, answer, tree, "Only the asker or a moderator can accept an answer.")
    require(answer.is_answer and answer.deleted_at is None, "This post cannot be accepted.")
    replaced = question.accepted_answer_id
    with settling(tree) as choices:
        choices.choose(question, answer)
    if replaced == answer.pk:
        return
    check_pace(actor, Event.Kind.ACCEPTED)
    # An answer that its own question accepted keeps that credit, for when the merge is undone.
    if question == answer.question or answer.question.accepted_answer_id != answer.pk:
        answer.accepted_by_moderator = not is_author(actor, question)
        answer.save(update_fields=["accepted_by_moderator"])
    record(Event.Kind.ACCEPTED, actor=actor, post=answer, reason=reason, on=question.pk, replaced=replaced)


@transaction.atomic
def unaccept_answer(*, actor: User, answer: Post, reason: str = "") -> None:
    """Locks the thread."""
    answer = lock_post(answer)
    tree = Tree(answer.question.thread_id)
    question = _steered(actor, answer, tree, "Only the asker or a moderator can take back an acceptance.")
    if question.accepted_answer_id == answer.pk:
        with settling(tree) as choices:
            choices.withdraw(question)
        record(Event.Kind.UNACCEPTED, actor=actor, post=answer, reason=reason, on=question.pk)


@transaction.atomic
def undo_acceptance(*, actor: User, answer: Post, replaced: int | None, reason: str = "") -> None:
    """Locks the thread. Takes back that one choice, so what it replaced is accepted as it was before."""
    require(is_moderator(actor), "Only a moderator can undo an acceptance.")
    answer = lock_post(answer)
    require_open(actor, answer.question)
    tree = Tree(answer.question.thread_id)
    thread = tree.questions[answer.question.thread_id]
    if thread.accepted_answer_id != answer.pk:
        return  # the asker has just chosen again
    with settling(tree) as choices:
        choices.forget(thread, answer)
        choices.settle()
        earlier = choices.answers.get(replaced)  # unless it left with an unmerged question
        if earlier and thread.accepted_answer_id != replaced:
            choices.choose(thread, earlier)
        elif thread.accepted_answer_id == answer.pk:  # a duplicate has accepted it since
            choices.withdraw(thread)
    record(Event.Kind.UNACCEPTED, actor=actor, post=answer, reason=reason, on=thread.pk)


def settle_acceptance(post: Post) -> None:
    """Call this under the thread's lock, after deleting or restoring a post."""
    with settling(Tree(post.question.thread_id)):
        pass


@contextmanager
def settling(tree: Tree) -> Iterator[Choices]:
    """Change the choices or the tree inside this; it stores the outcome. The caller holds the locks."""
    before = {pk: _settled(question) for pk, question in tree.questions.items()}
    choices = Choices(tree)
    yield choices
    choices.settle()
    for pk, question in tree.questions.items():
        if _settled(question) != before[pk]:
            question.save(update_fields=SETTLED_FIELDS)
    mark_solved(list(tree.questions))


def _settled(question: Question) -> list[object]:
    return [getattr(question, name) for name in SETTLED_FIELDS]


def _steered(actor: User, answer: Post, tree: Tree, refusal: str) -> Question:
    """The question that the actor decides for: the thread's if they may, or else their own duplicate."""
    require_open(actor, answer.question)
    steered = [question for question in tree.path_to(answer.question) if can_steer(actor, question)]
    require(bool(steered), refusal)
    return steered[0]
