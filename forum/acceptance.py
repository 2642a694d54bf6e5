"""Which answer counts as accepted, where threads are merged and answers deleted.

A question's `accepted_answer` is the first of these that is not deleted:

1. the merged answer that was last chosen for it,
2. its own answer that was last chosen,
3. the accepted answer of its earliest duplicate that has one to lend.

Merging and deleting change none of the choices, so undoing either brings back what was accepted before.
"""

from forum.merges import Tree
from forum.models import Post, Question


class Choices:
    """Works on a tree's questions in memory."""

    def __init__(self, tree: Tree) -> None:
        self.tree = tree
        answers = Post.objects.filter(question__in=tree.questions, kind=Post.Kind.ANSWER)
        self.answers = answers.only("question", "deleted_at").in_bulk()
        for question in tree.questions.values():
            # Its own accepted answer is its choice, even on a row that was written without one.
            accepted = self.answers.get(question.accepted_answer_id)
            if accepted and accepted.question_id == question.pk:
                question.own_choice_id = accepted.pk

    def choose(self, question: Question, answer: Post) -> None:
        if answer.question_id == question.pk:
            question.own_choice_id, question.merged_choice_id = answer.pk, None
        else:
            question.merged_choice_id = answer.pk

    def forget(self, question: Question, answer: Post) -> None:
        """As if it had never been chosen, so the next in line steps in."""
        if question.merged_choice_id == answer.pk:
            question.merged_choice_id = None
        if question.own_choice_id == answer.pk:
            question.own_choice_id = None

    def withdraw(self, question: Question) -> None:
        """The question is unsolved after all, so no other answer steps in."""
        question.own_choice_id = question.merged_choice_id = None
        for duplicate in self.tree.duplicates_of(question):
            duplicate.lends_answer = False

    def settle(self) -> None:
        """Work out every accepted answer, a duplicate's before its target's."""
        for question in sorted(self.tree.questions.values(), key=lambda each: -len(self.tree.path_to(each))):
            chosen = question.merged_choice_id
            if chosen and question not in self.tree.path_to(self._asked(chosen)):
                question.merged_choice_id = None  # it left with its own question
            duplicates = self.tree.duplicates_of(question)
            lent = [duplicate.accepted_answer_id for duplicate in duplicates if duplicate.lends_answer]
            candidates = [question.merged_choice_id, question.own_choice_id, *lent]
            shown = [pk for pk in candidates if pk and self._is_shown(pk, question)]
            question.accepted_answer_id = shown[0] if shown else None

    def _asked(self, answer_id: int) -> Question:
        return self.tree.questions[self.answers[answer_id].question_id]

    def _is_shown(self, answer_id: int, question: Question) -> bool:
        asked = self._asked(answer_id)
        return not self.answers[answer_id].deleted_at and (asked == question or not asked.deleted_at)
