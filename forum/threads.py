"""Reads one thread with all that is merged into it, in the same few queries however long it is."""

from collections import defaultdict
from dataclasses import dataclass, field, replace

from django.db.models import Q, QuerySet

from forum.access import visible_posts
from forum.merges import Tree, questions_of
from forum.models import Post, Question, Visitor, Vote
from forum.permissions import can_steer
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


def read_thread(user: Visitor, question: Question) -> Thread:
    """Answers come accepted first, then those that a duplicate accepted, then by score, then oldest first."""
    posts = _posts_of(user, question)
    openings = [post for post in posts if post.is_question]
    votes = _votes_on(posts, user)
    mine = {vote.post_id: vote.value for vote in votes if vote.voter_id == user.pk}
    comments: dict[int | None, list[Post]] = defaultdict(list)
    for post in posts:
        comments[post.parent_id].append(post)

    def entry(post: Post) -> Entry:
        return Entry(
            post,
            post.score,
            comments[post.pk],
            vote=mine.get(post.pk, 0),
            accepted=post.pk == question.accepted_answer_id,
            steered=next((each for each in (question, post.question) if can_steer(user, each)), None),
        )

    opening = next(entry(post) for post in openings if post.question == question)
    duplicates = [entry(post) for post in openings if post.question != question]
    if duplicates:
        combined = combine_votes(question, openings, votes)
        opening = replace(opening, score=combined.score, vote=combined.by_voter.get(user.pk or 0, 0))
    answers = sorted((entry(post) for post in posts if post.is_answer), key=_rank)
    return Thread(question, tags_of(question), opening, answers, duplicates)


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


def _posts_of(user: Visitor, question: Question) -> list[Post]:
    is_merged = question.merged_root_id is not None
    shown = Tree(question.thread_id).branch(question) if is_merged else questions_of(question.pk)
    posts = list(
        visible_posts(user)
        .filter(question__in=shown)
        .select_related("author", "question__merged_by")
        .order_by("pk")
    )
    for post in posts:
        if post.question == question:
            post.question = question
        else:
            post.question.merged_root = question.thread  # permissions look there
    return posts


def _votes_on(posts: list[Post], user: Visitor) -> list[Vote]:
    """The visitor's, and everyone's on the questions if there are several to combine."""
    wanted = Q(post__in=posts, voter=user) if user.is_authenticated else Q(pk__in=[])
    openings = [post for post in posts if post.is_question]
    return list(Vote.objects.filter(wanted | Q(post__in=openings) if len(openings) > 1 else wanted))


def _rank(answer: Entry) -> tuple[int, ...]:
    post = answer.post
    is_deleted = post.is_deleted or post.question.deleted_at is not None
    return not answer.accepted, post.pk != post.question.accepted_answer_id, is_deleted, -answer.score
