"""Which questions make up a thread. A merge is only a pointer from one question to another."""

from collections import defaultdict

from django.core.exceptions import ValidationError
from django.db.models import Q, QuerySet

from forum.models import Question


def questions_of(*thread_ids: int) -> QuerySet[Question]:
    """Each thread's own question, and all that are merged into it."""
    if len(thread_ids) == 1:  # which may be a prepared query's placeholder, and `__in` takes none
        return Question.objects.filter(Q(pk=thread_ids[0]) | Q(merged_root=thread_ids[0]))
    return Question.objects.filter(Q(pk__in=thread_ids) | Q(merged_root__in=thread_ids))


def check_merge(duplicate: Question, target: Question) -> None:
    if duplicate.pk == target.pk:
        raise ValidationError("A question cannot be merged into itself.")
    if duplicate.merged_into_id:
        raise ValidationError(
            f"Question {duplicate.pk} is already merged into question {duplicate.merged_into_id}. "
            "Unmerge it first."
        )
    if target.thread_id == duplicate.pk:
        raise ValidationError(
            f"Question {target.pk} is already merged into question {duplicate.pk}. "
            "Unmerge it first to merge them the other way."
        )
    for question in (duplicate, target, target.thread):
        if question.deleted_at:
            raise ValidationError(f"Question {question.pk} is deleted. Restore it first.")


def page_of(question: Question) -> Question:
    """The question whose page shows this one. Deleting a target does not take its duplicates with it."""
    if question.thread.deleted_at is None or question.merged_into_id is None:
        return question.thread
    path = Tree(question.thread_id).path_to(question)
    return next((each for each in path if each.deleted_at is None), question)


class Tree:
    """A fresh copy of the questions of some threads, to walk along their merges, or change them in memory."""

    def __init__(self, *thread_ids: int) -> None:
        questions = questions_of(*thread_ids).select_related("merged_root").order_by("merged_at", "pk")
        self.questions = {question.pk: question for question in questions}
        self._duplicates: dict[int | None, list[Question]] = defaultdict(list)
        for question in questions:
            self._duplicates[question.merged_into_id].append(question)

    def duplicates_of(self, question: Question) -> list[Question]:
        """Those merged straight into it, the earliest merge first."""
        return self._duplicates[question.pk]

    def branch(self, question: Question) -> list[Question]:
        """The question and all that came with it, each before its own duplicates."""
        branch = [self.questions[question.pk]]
        for each in branch:
            branch += self.duplicates_of(each)
        return branch

    def path_to(self, question: Question) -> list[Question]:
        """From the end of its chain down to the question."""
        path = [self.questions[question.pk]]
        while above := path[0].merged_into_id:
            path.insert(0, self.questions[above])
        return path

    def move(self, question: Question, *, into: Question | None) -> Question:
        """Point a question at another, or at none. Returns the tree's copy of it."""
        question, *followers = self.branch(question)
        self._duplicates[question.merged_into_id].remove(question)
        question.merged_into_id = into.pk if into else None
        self._duplicates[question.merged_into_id].append(question)
        question.lends_answer = into is not None
        question.merged_root = self.path_to(into)[0] if into else None
        for each in followers:
            each.merged_root = question.thread
        return question
