"""Undoing an acceptance that a moderator made for the asker."""

from django.db import transaction

from forum.actions.accepting import settling, unaccept_answer
from forum.actions.ledger import lock_post
from forum.merges import Tree
from forum.models import Post, User
from forum.permissions import is_moderator, require


@transaction.atomic
def undo_acceptance(*, actor: User, answer: Post, replaced: int | None, reason: str = "") -> None:
    """Locks the thread. The answer that it replaced is accepted again, credited as it was."""
    require(is_moderator(actor), "Only a moderator can undo an acceptance.")
    answer = lock_post(answer)
    thread = answer.question.thread
    if thread.accepted_answer_id != answer.pk:
        return  # the asker has just chosen again
    unaccept_answer(actor=actor, answer=answer, reason=reason)
    tree = Tree(thread.pk)
    with settling(tree) as choices:
        if earlier := choices.answers.get(replaced):  # unless it left with an unmerged question
            choices.choose(tree.questions[thread.pk], earlier)
