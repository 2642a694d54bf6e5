"""Loading and removing the sample threads."""

from django.db import transaction
from django.db.models import Q
from django.utils import timezone
from django.utils.crypto import get_random_string

from forum.actions.accepting import accept_answer
from forum.actions.editing import mark_deleted
from forum.actions.ledger import lock_questions, record
from forum.actions.merging import detach
from forum.actions.posting import ask_question, post_answer, post_comment
from forum.audit import done_to
from forum.inbox.reading import UNREAD, recount
from forum.models import Event, Notification, Post, Question, User
from forum.models.sources import SAMPLES
from forum.samples import Sample, read_samples

REMOVED = "The samples were removed."


@transaction.atomic
def load_samples() -> int:
    """Returns how many were new."""
    authors = {role: _author(role) for role in ("asker", "helper")}
    loaded = set(Question.objects.filter(source=SAMPLES).values_list("source_id", flat=True))
    new = [sample for sample in read_samples() if sample.name not in loaded]
    for sample in reversed(new):  # lists show the newest first
        _load(sample, authors)
    return len(new)


@transaction.atomic
def remove_samples() -> tuple[int, int]:
    """Locks the sample threads. One that a member wrote in is only hidden, so that their text survives.

    Merges with a sample are undone first. Returns how many were erased and how many hidden.
    """
    samples = set(lock_questions(list(Question.objects.filter(source=SAMPLES).values_list("pk", flat=True))))
    merged = Question.objects.exclude(merged_into=None).filter(Q(pk__in=samples) | Q(merged_into__in=samples))
    while duplicate := merged.first():
        detach(duplicate, actor=None, reason=REMOVED)
    members_posts = Post.objects.filter(Q(revision__gt=1) | ~Q(author__source=SAMPLES), question__in=samples)
    written_in = set(members_posts.values_list("question", flat=True))

    about_them = Notification.objects.filter(UNREAD, Q(post__question__in=samples) | Q(other__in=samples))
    told = set(about_them.values_list("user", flat=True))

    for opening in Post.objects.filter(question__in=written_in, kind=Post.Kind.QUESTION, deleted_at=None):
        mark_deleted(opening, at=timezone.now(), by=None)
        record(Event.Kind.HIDDEN, actor=None, post=opening, reason=REMOVED, was_deleted=False)
    Question.objects.filter(pk__in=samples - written_in).delete()
    for author in User.objects.filter(source=SAMPLES, posts=None):
        if not done_to(author).exists():  # the audit log needs one whom a moderator acted on
            author.delete()
    recount(told)
    return len(samples - written_in), len(written_in)


def _author(role: str) -> User:
    if author := User.objects.filter(source=SAMPLES, source_id=role).first():
        return author
    username = f"sample-{role}"
    if User.objects.filter(username__iexact=username).exists():
        username += f"-{get_random_string(6)}"
    return User.objects.create_user(username, kind=User.Kind.IMPORTED, source=SAMPLES, source_id=role)


def _load(sample: Sample, authors: dict[str, User]) -> None:
    asker = authors["asker"]
    question = ask_question(author=asker, title=sample.title, body=sample.body, tags=sample.tags)
    Question.objects.filter(pk=question.pk).update(source=SAMPLES, source_id=sample.name)
    latest = question.opening
    for reply in sample.replies:
        if reply.kind == Post.Kind.COMMENT:
            post_comment(author=authors[reply.role], parent=latest, body=reply.body)
            continue
        latest = post_answer(author=authors[reply.role], question=question, body=reply.body)
        if reply.accepted:
            accept_answer(actor=asker, answer=latest)
    # With a key each, they are not doubled when one forum's export is imported into another.
    for number, post in enumerate(question.posts.order_by("pk")):
        post.source, post.source_id = SAMPLES, f"{sample.name}/{number}"
        post.save(update_fields=["source", "source_id"])
