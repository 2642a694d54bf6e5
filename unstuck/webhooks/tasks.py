"""Celery tasks. Each may be lost or run twice without harm."""

from celery import shared_task

from forum.errands import run_errands
from unstuck.webhooks.log import clear_old_deliveries
from unstuck.webhooks.routing import route
from unstuck.webhooks.sending import start_senders


@shared_task
def deliver() -> None:
    run_errands(deliver, route)
    start_senders()


@shared_task
def clear_deliveries() -> None:
    clear_old_deliveries()
