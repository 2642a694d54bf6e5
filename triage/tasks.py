"""Celery tasks. Each may be lost or run twice without harm."""

from celery import shared_task

from triage import analysis, refreshing
from triage.similar import download, index, neighbours

SWEEP_SIZE = 200
DOWNLOAD_SECONDS = 120
REFRESH_SECONDS = 4  # less than the pause between two refreshes, so that they take one process at most


@shared_task(soft_time_limit=analysis.TIME_LIMIT_SECONDS, time_limit=analysis.TIME_LIMIT_SECONDS + 5)
def analyse(post_id: int) -> None:
    analysis.analyse_post(post_id)


@shared_task
def compare(question_id: int) -> None:
    neighbours.compare(question_id)


@shared_task
def sweep() -> None:
    """Finds the requests whose task never arrived, or whose worker died."""
    for post_id in analysis.due_posts()[:SWEEP_SIZE]:
        analyse.delay(post_id)


@shared_task(soft_time_limit=analysis.TIME_LIMIT_SECONDS, time_limit=analysis.TIME_LIMIT_SECONDS + 5)
def refresh() -> None:
    refreshing.refresh_for(REFRESH_SECONDS)


@shared_task
def count_terms() -> None:
    index.count_terms()


@shared_task
def fetch_model() -> None:
    download.fetch_model(seconds=DOWNLOAD_SECONDS)
