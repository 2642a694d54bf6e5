"""The sweep, which finds the work whose nudge was lost, whose worker died, or whose pause is over."""

from celery import current_app, shared_task
from django.db.models.functions import Now

from forum.inbox.mailing import due_mail
from forum.models import Errand
from forum.nudging import nudge
from forum.tasks import send_mail
from triage.analysis import due_reports, new_posts
from triage.tasks import analyse, refresh
from unstuck.webhooks.sending import start_senders


@shared_task
def sweep() -> None:
    """On an idle forum it is four queries, and starts no other task."""
    if due_reports().exists():
        if new_posts().exists():
            nudge(analyse)
        if due_reports().exclude(is_urgent=True, attempts=0).exists():
            nudge(refresh)
    for name in Errand.objects.filter(due_at__lte=Now()).values_list("task", flat=True).distinct():
        nudge(current_app.tasks[name])
    if due_mail().exists():
        nudge(send_mail)
    start_senders()
