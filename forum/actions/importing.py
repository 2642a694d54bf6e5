"""Storing threads from elsewhere. No post gets an event of its own, so nobody is notified."""

import hashlib
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager

from django.contrib.auth.hashers import make_password
from django.db import transaction
from django.utils.text import slugify

from forum import signals
from forum.actions.accepting import settle_acceptance
from forum.actions.ledger import lock_questions
from forum.actions.solving import mark_solved
from forum.actions.tagging import tags_named
from forum.actions.writing import prepare
from forum.importers.html import to_markdown
from forum.importers.matching import decided_here
from forum.importers.naming import tag_names, unnamed
from forum.importers.planning import Plan
from forum.importers.records import Author, Key
from forum.locks import lock_named
from forum.models import Post, Question, Revision, TagLink, User
from pastes.repairing.characters import COLOUR_CODES
from pastes.secrets import redact
from pastes.titling import title_from

ROWS_A_STATEMENT = 500


@contextmanager
def taking_turns() -> Iterator[None]:
    """A transaction that no other import overlaps, so that what it finds missing stays missing."""
    with transaction.atomic():
        lock_named("import")
        yield


def store_threads(*, plans: Sequence[Plan]) -> None:
    """Call it within `taking_turns`. Renders first, and then locks the threads that were here before."""
    for plan in plans:
        _prepare_texts(plan)
    new = [plan for plan in plans if plan.is_new]
    lock_questions([plan.question.pk for plan in plans if not plan.is_new and plan.changes_thread])

    authors = _authors(message.author for plan in plans for _, message in plan.posts if message.author)
    _name_unnamed(message.author for plan in plans for message in plan.thread.messages() if message.author)
    for plan in plans:
        for post, message in plan.posts:
            post.author = authors[message.author.key] if message.author else None
            if post.is_question:
                plan.question.author = post.author
    posts = [post for plan in plans for post, _ in plan.posts]
    Question.objects.bulk_create(plan.question for plan in new)
    Post.objects.bulk_create((post for post in posts if not post.is_comment), ROWS_A_STATEMENT)
    Post.objects.bulk_create((post for post in posts if post.is_comment), ROWS_A_STATEMENT)
    tags = _tag(new)
    Revision.objects.bulk_create((_first_revision(post, tags) for post in posts), ROWS_A_STATEMENT)
    _resolve(plans)
    signals.posts_imported.send(Post, posts=posts)


def _prepare_texts(plan: Plan) -> None:
    title = COLOUR_CODES.sub("", plan.thread.title)
    for post, message in plan.posts:
        body = message.body if message.html_base is None else to_markdown(message.body, message.html_base)
        body = body.replace("\r\n", "\n")
        writing = prepare(body=body, title=title if post.is_question else "", imported=True)
        writing.put_on(post)
        post.source_url, post.licence = redact(message.url).text, redact(message.licence).text
        if post.is_question:
            plan.question.title = writing.title or title_from(writing.body)
            plan.question.closed_reason = redact(plan.thread.closed_reason).text


def _authors(authors: Iterable[Author]) -> dict[Key, User]:
    names = {author.key: author.name for author in authors}
    candidates = User.objects.exclude(source="").filter(source_id__in={key.id for key in names})
    users = {Key(user.source, user.source_id): user for user in candidates}
    new = {key: _imported_user(key, name) for key, name in names.items() if key not in users}
    User.objects.bulk_create(new.values(), ROWS_A_STATEMENT)
    return users | new


def _name_unnamed(authors: Iterable[Author]) -> None:
    """A dump's Users.xml may be imported later than its Posts.xml."""
    names = {author.key: author.name for author in authors if author.name != unnamed(author.key.id)}
    candidates = User.objects.exclude(source="").filter(source_id__in={key.id for key in names})
    for user in candidates.filter(display_name__in={unnamed(key.id) for key in names}):
        key = Key(user.source, user.source_id)
        if key in names and user.display_name == unnamed(key.id):
            user.display_name = _imported_user(key, names[key]).display_name
            user.save(update_fields=["display_name"])


def _imported_user(key: Key, name: str) -> User:
    """Nobody can sign up with a name that starts with an underscore, so this takes none from them."""
    name = " ".join(redact(name).text.split())
    mark = hashlib.sha256(repr(tuple(key)).encode()).hexdigest()[:12]
    return User(
        username=f"_{slugify(name)[:16]}-{mark}",
        display_name=name,
        kind=User.Kind.IMPORTED,
        password=make_password(None),
        source=key.source,
        source_id=key.id,
    )


def _tag(new: Sequence[Plan]) -> dict[int, list[str]]:
    """Returns the tags that people chose for each question, with synonyms resolved."""
    names = {plan.question.pk: tag_names([*plan.thread.tags, *plan.thread.tag_states]) for plan in new}
    tags = tags_named({name for each in names.values() for name in each})
    links: dict[tuple[int, int], TagLink] = {}
    for plan in new:
        for name in names[plan.question.pk]:
            state = plan.thread.tag_states.get(name, TagLink.State.CHOSEN)
            link = TagLink.between(plan.question, tags[name], state)
            links.setdefault((link.question_id, link.tag_id), link)
    TagLink.objects.bulk_create(links.values(), ROWS_A_STATEMENT)
    chosen = defaultdict(list)
    for link in links.values():
        if link.state == TagLink.State.CHOSEN:
            chosen[link.question_id].append(link.tag.name)
    return chosen


def _first_revision(post: Post, tags: dict[int, list[str]]) -> Revision:
    revision = Revision(post=post, number=1, editor=post.author, body=post.body)
    revision.created_at = post.created_at or revision.created_at
    if post.is_question:
        revision.title, revision.tags_added = post.question.title, tags[post.question_id]
    return revision


def _resolve(plans: Sequence[Plan]) -> None:
    accepting = [plan for plan in plans if plan.is_new and plan.accepted]
    for plan in accepting:
        plan.question.accepted_answer = plan.question.own_choice = plan.accepted
    Question.objects.bulk_update([plan.question for plan in accepting], ["accepted_answer", "own_choice"])

    changed = [plan for plan in plans if not plan.is_new and plan.changes_thread]
    decided = decided_here([plan.question.pk for plan in changed])  # perhaps while the batch was rendered
    for plan in changed:
        question = Question.objects.filter(pk=plan.question.pk)
        if plan.duplicate_of:
            question.update(duplicate_of_source_id=plan.duplicate_of)
        if plan.completes:
            question.update(closed_as_completed=True)
        if plan.accepted and plan.question.pk not in decided:
            question.update(accepted_answer=plan.accepted, own_choice=plan.accepted)
            plan.accepted.question = question.get()
            settle_acceptance(plan.accepted)
    mark_solved([plan.question.pk for plan in (*accepting, *changed)])
