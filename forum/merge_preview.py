"""What a merge would do, worked out by the rules that the merge itself follows."""

from collections import Counter
from dataclasses import dataclass

from django.contrib.auth.models import AnonymousUser

from forum.acceptance import Choices
from forum.access import visible_posts
from forum.inbox.follows import follows_of
from forum.merges import Tree, check_merge
from forum.models import Post, Question
from forum.scores import score_in
from forum.tags import tags_of


@dataclass(frozen=True)
class MergePreview:
    duplicate: Question
    target: Question
    thread: Question  # the page that would show both: the target, unless that is merged too
    brings: list[Question]  # already merged into the duplicate
    answers: int
    comments: int
    new_tags: list[str]
    new_followers: int
    score_before: int
    score_after: int
    accepted: Post | None  # on the thread, afterwards
    also_accepted: Post | None  # the duplicate's, where the thread has another; it keeps a mark of its own


def preview_merge(duplicate: Question, target: Question) -> MergePreview:
    """Writes nothing. Raises the ValidationError that the merge would."""
    check_merge(duplicate, target)
    tree = Tree(target.thread_id, duplicate.pk)
    thread, moving = tree.questions[target.thread_id], tree.branch(duplicate)
    score_before = score_in(tree, thread)
    choices = Choices(tree)
    tree.move(duplicate, into=target)
    choices.settle()

    posts = Counter(visible_posts(AnonymousUser()).filter(question__in=moving).values_list("kind", flat=True))
    tags = tags_of(thread)
    followers = follows_of(duplicate).exclude(user__in=follows_of(target).values("user")).distinct("user")
    accepted, duplicates_own = thread.accepted_answer, moving[0].accepted_answer
    return MergePreview(
        duplicate=duplicate,
        target=target,
        thread=thread,
        brings=moving[1:],
        answers=posts[Post.Kind.ANSWER],
        comments=posts[Post.Kind.COMMENT],
        new_tags=[name for name in tags_of(duplicate) if name not in tags],
        new_followers=followers.count(),
        score_before=score_before,
        score_after=score_in(tree, thread),
        accepted=accepted,
        also_accepted=None if duplicates_own == accepted else duplicates_own,
    )
