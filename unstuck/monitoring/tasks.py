from celery import shared_task

from unstuck.monitoring.heartbeats import Part, beat


@shared_task
def check_in() -> None:
    """Shows that scheduled work gets done, which a live scheduler and a live worker do not."""
    beat(Part.SCHEDULE)
