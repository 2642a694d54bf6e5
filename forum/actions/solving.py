"""Marks the rows by which solved threads are listed and searched.

A mark only leads an index to a thread, and the reader still checks it. So one too many does no harm.
"""

from collections.abc import Collection

from forum import signals
from forum.actions.tagging import lock_names
from forum.merges import questions_of
from forum.models import Question, TagLink
from forum.models.questions import SOLVED


def mark_solved(question_ids: Collection[int]) -> None:
    """Call it under the threads' locks, after storing anything that may solve, unsolve or merge them."""
    solved = list(Question.objects.filter(SOLVED, pk__in=question_ids).values_list("pk", flat=True))
    outdated = TagLink.objects.filter(question__in=question_ids, may_be_solved=True).exclude(
        question__in=solved
    )
    if not (solved or outdated.exists()):
        return
    lock_names(shared=True)  # a merge of tags writes links without the threads' locks
    outdated.update(may_be_solved=False)
    TagLink.objects.filter(question__in=solved, may_be_solved=False).update(may_be_solved=True)
    shown = questions_of(*solved).values_list("pk", flat=True)
    signals.threads_solved.send(Question, question_ids=list(shown))
