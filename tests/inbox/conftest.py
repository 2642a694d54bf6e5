import pytest

from forum import tasks
from forum.inbox.reading import inbox_of
from forum.inbox.wording import sentence_for
from forum.models import User
from triage.notices import tell_of_solutions


@pytest.fixture
def notify(db):
    """Does what the worker would, short of sending mail."""

    def run():
        tasks.notify()
        tell_of_solutions()

    return run


@pytest.fixture
def heard(notify):
    """A member's inbox, oldest first. Every look also checks the count that the header shows."""

    def sentences(user):
        notify()
        assert User.objects.get(pk=user.pk).unread == inbox_of(user, only_unread=True).count()
        return [sentence_for(notification) for notification in inbox_of(user)][::-1]

    return sentences


@pytest.fixture
def post_office(notify, mailoutbox):
    """All the mail so far, once everything that is due has been sent."""

    def send():
        notify()
        tasks.send_mail()
        return mailoutbox

    return send


@pytest.fixture
def crowd(db):
    def make(count):
        people = (User(username=f"m{n}", email=f"m{n}@example.org", password="!") for n in range(count))
        return User.objects.bulk_create(people)

    return make
