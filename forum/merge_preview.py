"""What a merge would do, worked out by the rules that the merge itself follows."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from django.contrib.auth.models import AnonymousUser

from forum.acceptance import Choices
from forum.access import visible_posts
from forum.inbox.follows import follows_of
from forum.merges import Tree, check_merge
from forum.models import Post, Question, TagLink
from forum.scores import score_in
from forum.tags import tags_by_question


@dataclass(frozen=True)
class MergePreview:
    target: Question
    thread: Question  # the page that would show them all: the target, unless that is merged too
    brings: list[Question]  # already merged into the duplicates
    answers: int
    comments: int
    new_tags: list[str]
    new_followers: int
    score_before: int
    score_after: int
    accepted: Post | None  # on the thread, afterwards
    also_accepted: Post | None  # a duplicate's, where the thread has another; it keeps a mark of its own


def preview_merge(duplicate: Question, target: Question) -> MergePreview:
    return preview_several([duplicate], target)


def preview_several(duplicates: Sequence[Question], target: Question) -> MergePreview:
    """Writes nothing. Raises the ValidationError that the merge would."""
    for duplicate in duplicates:
        check_merge(duplicate, target)
    tree = Tree(target.thread_id, *(duplicate.pk for duplicate in duplicates))
    thread = tree.questions[target.thread_id]
    score_before = score_in(tree, thread)
    choices = Choices(tree)
    moved = [tree.move(duplicate, into=target) for duplicate in dict.fromkeys(duplicates)]
    choices.settle()

    brings = [question for duplicate in moved for question in tree.branch(duplicate)[1:]]
    posts = visible_posts(AnonymousUser()).filter(question__in=moved + brings)
    kinds = Counter(posts.values_list("kind", flat=True))
    outranked = [each for each in moved if each.accepted_answer_id not in (None, thread.accepted_answer_id)]
    return MergePreview(
        target=target,
        thread=thread,
        brings=brings,
        answers=kinds[Post.Kind.ANSWER],
        comments=kinds[Post.Kind.COMMENT],
        new_tags=_new_tags(tree.path_to(target), moved),
        new_followers=len(set().union(*map(_followers, duplicates)) - _followers(target)),
        score_before=score_before,
        score_after=score_in(tree, thread),
        accepted=thread.accepted_answer,
        also_accepted=outranked[0].accepted_answer if outranked else None,
    )


def _new_tags(path: list[Question], coming: list[Question]) -> list[str]:
    """`path` leads from the thread down to the target. A tag that a person removed along it stays off."""
    thread = path[0]
    tags = tags_by_question([thread.pk, *(question.pk for question in coming)])
    removed = TagLink.objects.filter(question__in=path, state=TagLink.State.REMOVED)
    settled = {*tags.pop(thread.pk), *removed.values_list("tag__name", flat=True)}
    return list(dict.fromkeys(name for names in tags.values() for name in names if name not in settled))


def _followers(question: Question) -> set[int]:
    return set(follows_of(question).values_list("user", flat=True))
