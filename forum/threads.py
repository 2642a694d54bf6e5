"""Reads one thread with all that is merged into it, in the same few queries however long it is."""

from collections import defaultdict
from dataclasses import dataclass, field, replace
from typing import Any

from django.db.models import OuterRef, QuerySet, Subquery
from django.http import Http404

from forum.access import NOBODY, visible_posts
from forum.arrays import among
from forum.models import Post, Question, Visitor, Vote
from forum.outlines import read_outline
from forum.permissions import can_steer
from forum.prepared import prepared
from forum.scores import combine_votes
from forum.tags import tags_of


@dataclass(frozen=True)
class Entry:
    """A question's text or an answer, as one visitor sees it."""

    post: Post
    score: int  # a question's includes its duplicates' votes, unlike its post's
    comments: list[Post] = field(default_factory=list)
    vote: int = 0
    accepted: bool = False  # in this thread; `post.question` may have accepted another
    steered: Question | None = None  # the question that the visitor may accept it for


@dataclass(frozen=True)
class Thread:
    question: Question
    tags: list[str]
    opening: Entry
    answers: list[Entry]
    duplicates: list[Entry]  # the texts of the questions merged into it, the earliest asked first
    answer_count: int  # on all pages
    public_answer_count: int  # less the deleted ones, which their authors and moderators see
    page: int
    last_page: int
    elsewhere: dict[int, int]  # the page of each post that is not on this one

    @property
    def post(self) -> Post:
        return self.opening.post

    @property
    def score(self) -> int:
        return self.opening.score

    @property
    def vote(self) -> int:
        return self.opening.vote

    @property
    def comments(self) -> list[Post]:
        return self.opening.comments


def read_thread(user: Visitor, question: Question, *, page: int | None = None) -> Thread:
    """With all its answers, or else with one page of them. A page past the last is the last."""
    outline = read_outline(user, question)
    pages = outline.pages() if page else {}
    last_page = max(pages.values(), default=1)
    page = min(page or 1, last_page)
    elsewhere = {pk: number for pk, number in pages.items() if number != page}
    shown = [pk for pk in outline.ids if pk not in elsewhere]
    posts = _posts_in(user, question, shown, has_duplicates=outline.has_duplicates)
    comments: dict[int | None, list[Post]] = defaultdict(list)
    for post in posts.values():
        comments[post.parent_id].append(post)

    steers = can_steer(user, question)

    def entry(post: Any) -> Entry:
        return Entry(
            post,
            post.score,
            comments[post.pk],
            vote=post.vote or 0,
            accepted=post.pk == question.accepted_answer_id,
            steered=question if steers else (post.question if can_steer(user, post.question) else None),
        )

    openings = [post for post in posts.values() if post.is_question]
    opening = next((entry(post) for post in openings if post.question is question), None)
    if opening is None:
        raise Http404("There is no such question.")  # it has only just been hidden
    duplicates = [entry(post) for post in openings if post.question is not question]
    if duplicates:
        combined = combine_votes(question, openings, Vote.objects.filter(post__in=openings))
        opening = replace(opening, score=combined.score, vote=combined.by_voter.get(user.pk or 0, 0))
    return Thread(
        question,
        tags_of(question),
        opening,
        answers=[entry(posts[answer.pk]) for answer in outline.answers if answer.pk in posts],
        duplicates=duplicates,
        answer_count=len(outline.answers),
        public_answer_count=sum(not answer.is_gone for answer in outline.answers),
        page=page,
        last_page=last_page,
        elsewhere=elsewhere,
    )


def read_answer(user: Visitor, answer: Post) -> Entry:
    """One answer alone. It is accepted if its own question, or the thread that shows it, has accepted it."""
    question = answer.question
    comments = visible_posts(user).filter(parent=answer).select_related("author", "question").order_by("pk")
    vote = answer.votes.filter(voter=user).first() if user.is_authenticated else None
    accepted = answer.pk in (question.accepted_answer_id, question.thread.accepted_answer_id)
    return Entry(answer, answer.score, list(comments), vote=vote.value if vote else 0, accepted=accepted)


def followups(question: Question) -> QuerySet[Post]:
    """What the asker added later in the thread."""
    if question.author_id is None:
        return Post.objects.none()
    later = question.posts.filter(author=question.author_id, deleted_at=None, parent__deleted_at=None)
    return later.exclude(kind=Post.Kind.QUESTION).order_by("pk")


def _posts_in(user: Visitor, question: Question, ids: list[int], *, has_duplicates: bool) -> dict[int, Post]:
    posts = {post.pk: post for post in _posts(ids, user.pk or NOBODY, has_duplicates=has_duplicates)}
    for post in posts.values():
        if post.question_id == question.pk:
            post.question = question
        else:
            post.question.merged_root = question.thread  # permissions look there
    return posts


@prepared
def _posts(ids: list[int], member_id: int, *, has_duplicates: bool) -> QuerySet[Post]:
    """Each with the member's `vote`."""
    vote = Subquery(Vote.objects.filter(post=OuterRef("pk"), voter=member_id).values("value"))
    posts = Post.objects.filter(among("pk", ids)).annotate(vote=vote).select_related("author").order_by("pk")
    return posts.select_related("question__merged_by") if has_duplicates else posts
