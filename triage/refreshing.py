"""Work in the background, a little at a time: second attempts, and what an import or an upgrade left."""

import logging
import time
from collections.abc import Callable, Iterator

from django.core.cache import cache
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

logger = logging.getLogger(__name__)

COURTESY_SECONDS = 1
PUT_OFF_SECONDS = 600
BATCH = 1000  # more than fit in one refresh, so that each kind of work ends before the next begins


def refresh_for(seconds: float) -> bool:
    """Returns whether work is left. Posts that someone waits for come first, and a new one ends it."""
    deadline = time.monotonic() + seconds
    # Oldest first, as other processes come from the other end, and may be too busy to get here.
    for post_id in analysis.due_posts().order_by("due_at")[:BATCH]:
        analysis.analyse_post(post_id)
        if time.monotonic() > deadline:
            return True
    return any(time.monotonic() > deadline or analysis.new_posts().exists() for _ in _refresh_one_by_one())


def mark_all_outdated() -> int:
    Report.objects.update(engine_version="")
    return Post.objects.update(html_version="")


def do_or_put_off(step: Callable[[int], None], row_id: int) -> bool:
    """A row that the step fails on would otherwise come first each time, and hold up all the rest."""
    note = f"refreshing:{step.__name__}:{row_id}"
    if not cache.add(note, True, PUT_OFF_SECONDS):  # put off first, in case it kills this process
        return False
    try:
        step(row_id)
    except Exception:
        logger.exception("%s(%s) failed, and will be tried again", step.__name__, row_id)
        return False
    cache.delete(note)
    return True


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
        do_or_put_off(_render, post_id)

    if model := current_model():
        unembedded = IndexEntry.objects.filter(_other_than("embedded_with", model.name))
        for question_id in unembedded.values_list("pk", flat=True)[:BATCH]:
            yield
            do_or_put_off(index.fill_in_vector, question_id)

    for question_id in neighbours.uncompared()[:BATCH]:
        yield
        if do_or_put_off(neighbours.compare, question_id) and _others_are_at_work():
            time.sleep(COURTESY_SECONDS)


def _render(post_id: int) -> None:
    render_again(Post.objects.get(pk=post_id))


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
