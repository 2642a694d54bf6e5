"""Gives imported threads what years of use would: authors, votes, events, an inbox, flags and merges."""

import json
import secrets
import subprocess
import sys
import tempfile
from collections import Counter
from itertools import accumulate
from random import Random

from django.contrib.auth.hashers import make_password
from django.db import connection, transaction
from django.db.models import F, OuterRef, Subquery

from bench.data import ADMIN, LONG_THREAD, LONG_THREAD_ANSWERS, MEMBER
from forum.actions.flagging import flag_post
from forum.actions.merging import merge_questions
from forum.changes import end_of_feed
from forum.inbox.reading import recount
from forum.models import Errand, Event, Follow, Notification, Post, Question, User, Vote
from triage.models import Resemblance

POSTS_FOR_EACH_AUTHOR = 8
MEMBERS_RANK = 20  # the member who signs in is the twentieth busiest
VOTE_COUNTS = {0: 55, 1: 25, 2: 10, 4: 7, 12: 3}  # and how many posts in a hundred get each
THREADS_FOR_EACH_DECISION = 200  # a merge, and a flag
BATCH = 2000
WRITTEN = {"question": Event.Kind.ASKED, "answer": Event.Kind.ANSWERED, "comment": Event.Kind.COMMENTED}


def furnish() -> None:
    if User.objects.filter(username=ADMIN).exists():
        return
    chance = Random(0)
    _import_long_thread(chance)
    with transaction.atomic():
        admin = User.objects.create_superuser(ADMIN)
        members = _make_members()
        _give_authors(members, chance)
        _record_history(members, chance)
        _fill_inbox(User.objects.get(username=MEMBER))
        _moderate(admin, members, chance)
        Errand.objects.all().delete()  # or the worker would be telling people while pages are timed
    end_of_feed()
    with connection.cursor() as cursor:
        for model in (Question, Post):
            cursor.execute(f"VACUUM FULL {model._meta.db_table}")  # most of their rows were rewritten
        cursor.execute("VACUUM ANALYZE")


def admit() -> None:
    """Prints a new password for the two accounts that sign in."""
    password = secrets.token_urlsafe()
    User.objects.filter(username__in=[MEMBER, ADMIN]).update(password=make_password(password))
    print(password)


def _import_long_thread(chance: Random) -> None:
    """Its answers are drawn from the forum's own."""
    if Question.objects.filter(source_id=LONG_THREAD).exists():
        return
    posts = Post.objects.order_by("pk").values_list("body", flat=True)
    bodies = chance.choices(posts.filter(kind=Post.Kind.ANSWER) or posts, k=LONG_THREAD_ANSWERS)
    thread = {
        "id": LONG_THREAD,
        "title": "Which error cost you the most time?",
        "body": "Say what it printed, and what mended it.",
        "answers": [{"body": body} for body in bodies],
    }
    with tempfile.NamedTemporaryFile("w", suffix=".jsonl") as file:
        print(json.dumps(thread), file=file, flush=True)
        subprocess.run([sys.executable, "-m", "unstuck", "import", file.name], check=True)


def _make_members() -> list[User]:
    """Busiest first."""
    count = max(Post.objects.count() // POSTS_FOR_EACH_AUTHOR, MEMBERS_RANK)
    names = [MEMBER if rank == MEMBERS_RANK else f"bench-{rank}" for rank in range(1, count + 1)]
    return User.objects.bulk_create(User(username=name, password=make_password(None)) for name in names)


def _give_authors(members: list[User], chance: Random) -> None:
    """By Zipf's law: a few write much of a forum, and most write once or twice."""
    posts = list(Post.objects.filter(author=None).order_by("pk").values_list("pk", flat=True))
    shares = list(accumulate(1 / rank for rank in range(1, len(members) + 1)))
    authors = [member.pk for member in chance.choices(members, cum_weights=shares, k=len(posts))]
    with connection.cursor() as cursor:
        cursor.execute(
            f"UPDATE {Post._meta.db_table} SET author_id = author"
            " FROM unnest(%s::bigint[], %s::bigint[]) AS given(post, author) WHERE id = post",
            [posts, authors],
        )
    openings = Post.objects.filter(question=OuterRef("pk"), kind=Post.Kind.QUESTION)
    Question.objects.filter(author=None).update(author=Subquery(openings.values("author")))


def _record_history(members: list[User], chance: Random) -> None:
    """An import writes no votes, and no event for a post."""
    votes: list[Vote] = []
    events: list[Event] = []
    posts = Post.objects.filter(events=None).order_by("question__created_at", "pk")
    for post, kind, author, question, asked in posts.values_list(
        "pk", "kind", "author", "question", "question__created_at"
    ):
        about = {"post_id": post, "question_id": question, "created_at": asked}
        events.append(Event(kind=WRITTEN[kind], actor_id=author, **about))
        if kind == Post.Kind.COMMENT:
            continue
        events.append(Event(kind=Event.Kind.TRIAGED, **about))
        [count] = chance.choices(list(VOTE_COUNTS), list(VOTE_COUNTS.values()))
        for voter in {member.pk for member in chance.sample(members, count)} - {author}:
            votes.append(Vote(post_id=post, voter_id=voter, value=1, created_at=asked))
            details = {"value": 1, "previous": 0}
            events.append(Event(kind=Event.Kind.VOTED, actor_id=voter, details=details, **about))
    Vote.objects.bulk_create(votes, BATCH)
    Event.objects.bulk_create(events, BATCH)
    points = Counter(vote.post_id for vote in votes)
    for gained in set(points.values()):
        voted = [post for post, count in points.items() if count == gained]
        Post.objects.filter(pk__in=voted).update(score=F("score") + gained)


def _fill_inbox(member: User) -> None:
    """They follow each thread that they wrote in, and have read nothing."""
    threads = set(member.posts.values_list("question", flat=True))
    Follow.objects.bulk_create(Follow(user=member, question_id=question) for question in threads)
    answers = Event.objects.filter(kind=Event.Kind.ANSWERED, question__in=threads).exclude(actor=member)
    Notification.objects.bulk_create(
        Notification(user=member, event_id=event, post_id=post, kind=Notification.Kind.ANSWER)
        for event, post in answers.order_by("pk").values_list("pk", "post")
    )
    recount([member.pk])


def _moderate(admin: User, members: list[User], chance: Random) -> None:
    questions = list(Question.objects.filter(deleted_at=None).order_by("pk").values_list("pk", flat=True))
    count = len(questions) // THREADS_FOR_EACH_DECISION + 1
    for question in Question.objects.filter(pk__in=chance.sample(questions, count)):
        flagger = next(member for member in chance.sample(members, 2) if member.pk != question.author_id)
        flag_post(flagger=flagger, post=question.opening, kind="spam")

    pairs = Resemblance.objects.filter(question__gt=F("other"), question__merged_root=None)
    merged: set[int] = set()
    for pair in pairs.filter(other__merged_root=None).order_by("-score", "pk")[: count * 20 : 20]:
        if merged.isdisjoint([pair.question_id, pair.other_id]):
            merge_questions(actor=admin, duplicate=pair.question, target=pair.other)
            merged |= {pair.question_id, pair.other_id}
