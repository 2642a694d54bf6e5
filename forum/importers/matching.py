"""Finds what the forum already has of an input."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence

from django.db.models import Count, Max, Q

from forum.importers.context import Held
from forum.importers.naming import digest
from forum.importers.records import Key, Message, Thread, Unreadable
from forum.merges import questions_of
from forum.models import Event, Post, Question, Revision, User
from forum.models.sources import Identity

# Once a member has done one of these, the source no longer says whether the thread is solved.
RESOLVING = [Event.Kind.ACCEPTED, Event.Kind.UNACCEPTED]


def own_source() -> str:
    """What this forum's own posts are filed under in an export. Before the first, it matches nothing."""
    return (Identity.objects.first() or Identity()).source


def key_of(written: Question | Post | User, own: str) -> Key:
    return Key(written.source, written.source_id) if written.source else Key(own, str(written.pk))


def reply_key(reply: Message, thread: Key) -> Key:
    return Key(reply.source, reply.id) if reply.source else Key(thread.source, f"{thread.id}/{reply.id}")


def with_key(key: Key, own: str) -> Q:
    is_own = key.source == own and key.id.isdecimal()
    return Q(source="", pk=key.id) if is_own else Q(source=key.source, source_id=key.id)


def questions_by_id(ids: Iterable[str]) -> dict[str, list[Question]]:
    """Imported questions, whatever their source."""
    found = defaultdict(list)
    for question in Question.objects.exclude(source="").filter(source_id__in=ids):
        found[question.source_id].append(question)
    return found


def decided_here(question_ids: Collection[int]) -> set[int]:
    """An event is filed under its answer's question, which may be a duplicate of the one it decided."""
    events = Event.objects.filter(question__in=questions_of(*question_ids), kind__in=RESOLVING)
    return {pk for pair in events.values_list("question", "question__merged_root") for pk in pair if pk}


class Known:
    """The questions and replies that a batch of threads may repeat."""

    def __init__(self, threads: Sequence[Thread]) -> None:
        self.own = own_source()
        self.candidates = questions_by_id(thread.key.id for thread in threads)
        own_ids = [each.key.id for each in threads if each.key.source == self.own and each.key.id.isdecimal()]
        self.written_here = {
            str(each.pk): each for each in Question.objects.filter(source="", pk__in=own_ids)
        }
        questions = [*self.written_here.values(), *(q for each in self.candidates.values() for q in each)]
        posts = Post.objects.filter(question__in=questions).defer("body", "body_html")
        self.openings = {post.question_id: post for post in posts if post.is_question}
        self.replies = {(post.question_id, key_of(post, self.own)): post for post in posts}
        self.decided_here = decided_here([question.pk for question in questions])

    def question(self, thread: Thread) -> Question | None:
        created = thread.opening.created if thread.opening else None
        # A forum that was restored from a backup gives its later numbers out again.
        here = self.written_here.get(thread.key.id) if thread.key.source == self.own else None
        if here and here.created_at == created:
            return here
        candidates = self.candidates[thread.key.id]
        if same := next((each for each in candidates if each.source == thread.key.source), None):
            if _may_clash(thread, self.openings[same.pk]) and _is_another(thread, same):
                remedy = "If this one is from another site, name that with --site"
                raise Unreadable(
                    f"another thread, “{same.title[:60]}”, has the id {thread.key.id!r}. "
                    + ("Give this one an id of its own" if thread.key.names_site else remedy)
                )
            return same
        twins = [each for each in candidates if _is_twin(thread, each)]
        return twins[0] if len(twins) == 1 else None


def _is_twin(thread: Thread, question: Question) -> bool:
    """The same thread, where one of its two inputs did not say which site it is from."""
    key = Key(question.source, question.source_id)
    if key.format != thread.key.format or (key.names_site and thread.key.names_site):
        return False
    if thread.opening is None:
        return True
    same_date = thread.opening.created == question.asked_at
    return same_date and (question.asked_at is not None or thread.title == question.title)


def _may_clash(thread: Thread, opening: Post) -> bool:
    """An id is weak evidence where it has no site, or comes with another address than it did before."""
    has_moved = thread.opening is not None and thread.opening.url != opening.source_url
    return thread.key.source == thread.key.format or has_moved


def _is_another(thread: Thread, question: Question) -> bool:
    """Whether the title, date and text all differ."""
    if (
        thread.opening is None
        or thread.title == question.title
        or thread.opening.created == question.created_at
    ):
        return False
    first = Revision.objects.get(post__question=question, post__kind=Post.Kind.QUESTION, number=1)
    return digest(thread.title) != digest(first.title) and digest(thread.opening.body) != digest(first.body)


def held(key: Key) -> Held | None:
    posts = Post.objects.filter(question__source=key.source, question__source_id=key.id, source=key.source)
    found = posts.exclude(question__source="").aggregate(
        posts=Count("pk"),
        answers=Count("pk", filter=Q(kind=Post.Kind.ANSWER)),
        newest=Max("created_at"),
        accepted=Max("question__accepted_answer"),
    )
    return Held(found["answers"], found["newest"], bool(found["accepted"])) if found["posts"] else None
