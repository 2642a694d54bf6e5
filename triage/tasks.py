"""Celery tasks. Each may be lost or run twice without harm."""

from celery import shared_task

from forum.errands import TURN_SECONDS, alone_at
from forum.nudging import nudge
from triage import analysis, refreshing
from triage.similar import download, index, neighbours

DOWNLOAD_SECONDS = 120
LONGEST_SECONDS = 30  # a whole turn, and then the slowest post


@shared_task(soft_time_limit=LONGEST_SECONDS, time_limit=LONGEST_SECONDS + 5)
def analyse() -> None:
    if analysis.analyse_new_posts(TURN_SECONDS):
        nudge(analyse)


@shared_task(soft_time_limit=LONGEST_SECONDS, time_limit=LONGEST_SECONDS + 5)
def compare(question_id: int) -> None:
    neighbours.compare(question_id)


@shared_task(soft_time_limit=LONGEST_SECONDS, time_limit=LONGEST_SECONDS + 5)
def refresh() -> None:
    """One process in the whole forum does this, so that the others stay free for new posts."""
    with alone_at("refresh") as is_ours:
        is_unfinished = is_ours and refreshing.refresh_for(TURN_SECONDS)
    if is_unfinished:
        nudge(refresh)


@shared_task
def count_terms() -> None:
    index.count_terms()


@shared_task
def fetch_model() -> None:
    download.fetch_model(seconds=DOWNLOAD_SECONDS)
