import pytest
from django.core.exceptions import ValidationError
from django.core.management import CommandError

from forum import tasks
from forum.actions.bots import make_bot
from forum.actions.posting import post_answer
from forum.actions.suspending import suspend_member
from forum.models import Event
from tests.signing_in.steps import sign_in, unstuck, who
from unstuck.audit.undoing import undo_event
from unstuck.personal_data.deletion import delete_account
from unstuck.signing_in.deactivating import deactivate_member


@pytest.fixture
def ways_in(configure, asker, api):
    """The statuses that the asker's browser, token and bot get."""
    configure(PRIVATE="on")
    browser, programs = sign_in(asker), [api(asker), api(make_bot(owner=asker, username="bot"))]
    return lambda: [
        browser.get("/questions/").status_code,
        *(program.get("/api/v1/questions/").status_code for program in programs),
    ]


def test_a_suspended_member_still_reads_and_a_deleted_one_does_not(ways_in, asker, admin):
    suspend_member(actor=admin, member=asker, days=None)
    assert ways_in() == [200, 200, 200]

    delete_account(user=asker, erase_posts=False)
    assert ways_in() == [302, 401, 401]


def test_deactivating_ends_every_way_in_and_the_mail_and_keeps_the_posts(
    ways_in, question, asker, helper, admin, signed_in, client, mailoutbox
):
    post_answer(author=helper, question=question, body="Its mail is still waiting.")
    tasks.notify()

    page = signed_in(admin).post("/moderation/members/asker/deactivate/", follow=True)
    tasks.send_mail()
    client.post("/accounts/password/reset/", {"email": asker.email})

    assert (ways_in(), who(sign_in(asker))) == ([302, 401, 401], "")
    assert ["no account here can sign in" in mail.body for mail in mailoutbox] == [True]
    assert "Reactivate" in page.text
    assert question.title in signed_in(helper).get("/users/asker/").text


def test_undoing_it_revives_no_session_or_token(ways_in, asker, admin):
    unstuck("member", "deactivate", "asker")

    undo_event(actor=admin, event_id=Event.objects.get(kind=Event.Kind.DEACTIVATED).pk)

    assert (ways_in(), who(sign_in(asker))) == ([302, 401, 401], "asker")


def test_of_two_admins_who_shut_each_other_out_one_is_left(admin, django_user_model):
    other = django_user_model.objects.create_superuser("other")
    deactivate_member(actor=admin, member=other)

    with pytest.raises(ValidationError, match="needs an admin"):
        deactivate_member(actor=other, member=admin)


def test_the_command_takes_only_people(asker):
    make_bot(owner=asker, username="bot")

    with pytest.raises(CommandError, match="no person named 'bot'"):
        unstuck("member", "deactivate", "bot")
