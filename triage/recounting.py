"""Renews a large forum's counts, so that no page has to wait for them."""

from celery import shared_task
from django.utils import timezone

from forum.keeping import is_large, renewing
from forum.members import prolific_members
from forum.profiles import record_of
from forum.tag_directory import threads_by_tag
from triage.duplicates.groups import ranked_groups
from triage.records import tallies_by_cause, unexplained_errors
from triage.trends.outcomes import read_outcomes
from triage.trends.periods import Period
from triage.trends.rising import rising_errors
from triage.trends.scope import Scope


@shared_task
def recount() -> None:
    if not is_large():
        return
    everything = Scope(timezone.now())
    with renewing():
        threads_by_tag()
        for member in prolific_members():
            record_of(member)
        ranked_groups()
        tallies_by_cause()
        unexplained_errors()
        rising_errors(everything)
        for period in Period:
            read_outcomes(everything, period)
