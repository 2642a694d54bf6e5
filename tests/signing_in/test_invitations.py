import re
from contextlib import suppress
from datetime import timedelta

import pytest
from allauth.account.models import EmailAddress
from django.core.exceptions import PermissionDenied
from django.core.management import CommandError
from django.test import Client
from django.utils import timezone

from forum.actions.inviting import accept_invitation, make_invitation
from forum.models import Event, Invitation, User
from forum.models.users import FOR_GOOD
from tests.forums import free_port
from tests.html import Document
from tests.order.database import dump
from tests.racing import at_once
from tests.signing_in.steps import sign_up, type_code, unstuck, who
from unstuck.audit.entries import describe

PAGE = "/moderation/invitations/"
LINK = re.compile(r"/invitations/\w{32}/")


@pytest.fixture(autouse=True)
def private(configure, db):
    configure(PRIVATE="on")


@pytest.fixture
def link(signed_in, moderator):
    return LINK.search(signed_in(moderator).post(PAGE, {"note": "Ada", "days": 7}).text)[0]


def join(link, **fields):
    client = Client()
    client.get(link)
    sign_up(client, **fields)
    return client


def test_nobody_joins_without_one(client):
    assert "By invitation only" in sign_up(client).text
    assert not User.objects.exists()


def test_a_link_lets_one_person_in_and_the_log_says_who_invited_them(link, moderator, client):
    client.get(link)  # a scanner, or someone who is slower
    assert link.split("/")[2] not in str(dump())

    assert join(link).get("/questions/").status_code == 200

    sign_up(client, "other@example.org", "other")
    assert (who(client), client.get(link).status_code) == ("", 410)
    made, accepted = (entry.sentence for entry in describe(moderator, list(Event.objects.order_by("pk"))))
    assert re.fullmatch(r"moderator made invitation \d+\.", made)
    assert re.fullmatch(r"newcomer joined with invitation \d+, from moderator\.", accepted)


def test_a_mailed_one_fixes_and_proves_the_address_and_its_maker_never_sees_it(signed_in, admin, mailoutbox):
    page = signed_in(admin).post(PAGE, {"email": "Ada@example.org", "days": 7}, follow=True)

    join(LINK.search(mailoutbox[0].body)[0], email="boss@example.org")

    assert not LINK.search(page.text)
    assert list(EmailAddress.objects.values_list("email", "verified")) == [("ada@example.org", True)]


def test_a_link_proves_no_address_but_admits_any_domain(link, configure, mailoutbox):
    configure(SIGN_UP_DOMAINS="example.org")

    client = join(link, email="guest@elsewhere.org")
    assert who(client) == ""

    type_code(client, mailoutbox[0])
    assert who(client) == "newcomer"


@pytest.mark.parametrize(
    "end",
    [
        lambda maker: Invitation.objects.update(expires_at=timezone.now() - timedelta(seconds=1)),
        lambda maker: unstuck("invite", "--revoke", Invitation.objects.get().pk),
        lambda maker: maker.update(role=User.Role.MEMBER),
        lambda maker: maker.update(suspended_until=FOR_GOOD),
        lambda maker: unstuck("member", "deactivate", "moderator"),
    ],
    ids=["expired", "revoked", "demoted", "suspended", "deactivated"],
)
def test_one_that_has_ended_admits_nobody_even_with_the_form_open(link, client, moderator, end):
    client.get(link)
    end(User.objects.filter(pk=moderator.pk))

    assert "By invitation only" in sign_up(client).text
    assert client.get(link).status_code == 410


@pytest.mark.slow
@pytest.mark.django_db(transaction=True)
def test_of_two_people_with_one_link_at_once_one_gets_in(asker, helper):
    invitation, _ = make_invitation(actor=None)

    def accept(user):
        with suppress(PermissionDenied):
            accept_invitation(user=user, invitation=invitation)
            return True

    assert at_once([lambda: accept(asker), lambda: accept(helper)]).count(True) == 1


def test_a_member_who_opens_one_leaves_it_unused(link, signed_in, asker):
    assert "still unused" in signed_in(asker).get(link, follow=True).text
    assert who(join(link)) == "newcomer"


def test_none_is_made_for_a_member_or_when_the_mail_fails(signed_in, admin, settings):
    browser = signed_in(admin)
    assert "has an account already" in browser.post(PAGE, {"email": admin.email, "days": 7}).text

    settings.EMAIL_BACKEND = "django.core.mail.backends.smtp.EmailBackend"
    settings.EMAIL_HOST, settings.EMAIL_PORT = "127.0.0.1", free_port()
    assert "could not be sent" in browser.post(PAGE, {"email": "ada@example.org", "days": 7}).text
    assert not Invitation.objects.exists()


def test_the_command_makes_lists_and_replaces_them(signed_in, admin, mailoutbox):
    first, second = (unstuck("invite", "ada@example.org", "--days", "2") for _ in range(2))

    assert second in mailoutbox[1].body
    assert unstuck("invite", "--list").count("ada@example.org") == 1
    assert "from the operator" in Document(signed_in(admin).get(PAGE)).words
    assert [Client().get(link).status_code for link in (first, second)] == [410, 302]


@pytest.mark.parametrize("arguments", [["ada"], ["--days", "0"], ["--revoke", "9" * 30]])
def test_the_command_explains_bad_input(arguments):
    with pytest.raises(CommandError):
        unstuck("invite", *arguments)

    assert not Invitation.objects.exists()
