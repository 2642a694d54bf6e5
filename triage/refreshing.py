"""Work that nobody is waiting on, a little at a time: what an import, an upgrade or a new model left."""

import time
from collections.abc import Iterator

from django.db import connection, transaction
from django.db.models import Q

from forum.actions.editing import render_again
from forum.actions.ledger import lock_question
from forum.markup import posts as markup
from forum.models import Post
from triage import analysis
from triage.models import IndexEntry, Report
from triage.similar import index, neighbours
from triage.similar.embedding import current_model

COURTESY_SECONDS = 1
BATCH = 1000  # more than fit in one refresh, so that each kind of work ends before the next begins


def refresh_for(seconds: float) -> None:
    """Stops early for any post that someone is waiting on."""
    deadline = time.monotonic() + seconds
    for _ in _refresh_one_by_one():
        if time.monotonic() > deadline or analysis.due_posts().exists():
            return


def mark_all_outdated() -> int:
    Report.objects.update(engine_version="")
    return Post.objects.update(html_version="")


def _refresh_one_by_one() -> Iterator[None]:
    """Pauses before each post. Only the one in hand is ever pending, so the rest keep their reports."""
    for post_id in analysis.due_posts(urgent=False)[:BATCH]:
        yield
        analysis.analyse_post(post_id)

    reports = Report.objects.filter(_other_than("engine_version", analysis.version()))
    newest = reports.exclude(status=Report.Status.PENDING).order_by("-pk")
    for post_id, question_id in newest.values_list("post", "post__question")[:BATCH]:
        yield
        with transaction.atomic():
            lock_question(question_id)
            analysis.mark_pending(post_id, urgent=False)
        analysis.analyse_post(post_id)

    posts = Post.objects.filter(_other_than("html_version", markup.VERSION))
    for post_id in posts.order_by("-pk").values_list("pk", flat=True)[:BATCH]:
        yield
        render_again(Post.objects.get(pk=post_id))

    if model := current_model():
        unembedded = IndexEntry.objects.filter(_other_than("embedded_with", model.name))
        for question_id in unembedded.values_list("pk", flat=True)[:BATCH]:
            yield
            index.fill_in_vector(question_id)

    for question_id in neighbours.uncompared()[:BATCH]:
        yield
        neighbours.compare(question_id)
        if _others_are_at_work():
            time.sleep(COURTESY_SECONDS)


def _others_are_at_work() -> bool:
    """After an import there is a lot to compare, which would slow each request on a small machine."""
    with connection.cursor() as cursor:
        cursor.execute(
            "SELECT FROM pg_stat_activity WHERE datname = current_database() AND pid <> pg_backend_pid()"
            " AND backend_type = 'client backend' AND state_change > clock_timestamp() - interval '0.2 s'"
        )
        return bool(cursor.rowcount)


def _other_than(field: str, version: str) -> Q:
    # Unlike "not equal", this can use an index, and it is asked every few seconds.
    return Q(**{f"{field}__lt": version}) | Q(**{f"{field}__gt": version})
