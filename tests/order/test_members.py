from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta
from threading import Barrier

import pytest
from django.core.exceptions import PermissionDenied, ValidationError
from django.db import connection
from django.utils import timezone

from forum.actions.accounts import change_role
from forum.actions.spam import remove_spam
from forum.actions.suspending import suspend_member
from forum.models import User
from forum.permissions import can_post, is_moderator
from tests.html import Document


def test_a_suspended_member_reads_and_is_told_why_they_cannot_write(
    signed_in, api, question, helper, moderator
):
    token = api(helper)
    suspend_member(actor=moderator, member=helper, days=7, reason="Insults")

    page = Document(signed_in(helper).get(question.get_absolute_url())).words
    refusal = token.post(f"/api/v1/questions/{question.pk}/answers/", {"body": "More"})

    assert question.title in page
    assert "Your account is suspended until" in page
    assert "Insults" in page
    assert refusal.status_code == 403
    assert "Insults" in refusal.json()["error"]["message"]
    assert token.get(f"/api/v1/questions/{question.pk}/").status_code == 200


def test_only_the_member_and_moderators_learn_of_a_suspension(client, api, helper, outsider, moderator):
    suspend_member(actor=moderator, member=helper, days=None, reason="Insults")

    def suspension_for(client):
        return client.get("/api/v1/members/helper/").json()["suspension"]

    assert suspension_for(api(helper)) == {"until": None, "reason": "Insults"}
    assert suspension_for(api(moderator, ["read", "moderate"])) == {"until": None, "reason": "Insults"}
    assert suspension_for(api(outsider)) is None
    assert "Suspended" not in Document(client.get("/users/helper/")).words


def test_a_suspension_ends_by_itself_and_a_suspended_moderator_moderates_nothing(moderator, admin):
    moderator = suspend_member(actor=admin, member=moderator, days=1)
    assert (can_post(moderator), is_moderator(moderator)) == (False, False)

    moderator.suspended_until = timezone.now() - timedelta(seconds=1)
    assert (can_post(moderator), is_moderator(moderator)) == (True, True)


def test_nobody_acts_on_an_equal_or_higher_role(moderator, admin):
    for actor, member in [(moderator, moderator), (moderator, admin), (admin, admin)]:
        with pytest.raises(PermissionDenied):
            suspend_member(actor=actor, member=member, days=1)
        with pytest.raises(PermissionDenied):
            remove_spam(actor=actor, member=member)


def test_the_last_admin_cannot_step_down(admin, helper):
    with pytest.raises(ValidationError, match="needs an admin"):
        change_role(actor=admin, member=admin, role=User.Role.MEMBER)

    change_role(actor=admin, member=helper, role=User.Role.ADMIN)
    assert change_role(actor=admin, member=admin, role=User.Role.MEMBER).role == User.Role.MEMBER


@pytest.mark.django_db(transaction=True)
def test_two_admins_who_demote_each_other_at_once_leave_one(admin):
    other, start = User.objects.create_superuser("other"), Barrier(2)

    def demote(actor, member):
        start.wait()
        try:
            return bool(change_role(actor=actor, member=member, role=User.Role.MEMBER))
        except PermissionDenied:
            return False
        finally:
            connection.close()

    with ThreadPoolExecutor() as pool:
        assert sorted(pool.map(demote, [admin, other], [other, admin])) == [False, True]
    assert User.objects.filter(role=User.Role.ADMIN).count() == 1


def test_a_role_goes_only_to_someone_who_can_use_it(admin, helper):
    suspend_member(actor=admin, member=helper, days=1)
    bot = User.objects.create_user("bot", kind=User.Kind.BOT)
    imported = User.objects.create_user("imported", kind=User.Kind.IMPORTED)

    for member, role in [
        (helper, User.Role.MODERATOR),
        (imported, User.Role.MODERATOR),
        (bot, User.Role.ADMIN),
    ]:
        with pytest.raises(ValidationError, match="cannot be made"):
            change_role(actor=admin, member=member, role=role)


def test_only_an_admin_finds_members_by_their_address(api, helper, moderator, admin):
    def found(user, words):
        reply = api(user, ["moderate"]).get("/api/v1/members/", {"q": words})
        return [member["username"] for member in reply.json()["results"]]

    assert found(moderator, "HELP") == found(admin, "helper@example") == ["helper"]
    assert found(moderator, "helper@example") == []


def test_odd_addresses_are_no_server_errors(signed_in, api, moderator):
    page, token = signed_in(moderator), api(moderator, ["read", "moderate"])

    assert page.get("/moderation/members/a%00b/").status_code == 404
    assert page.get("/moderation/members/?q=%00&group=x&after=99999999999999999999").status_code == 200
    assert page.get("/moderation/log/?actor=%00&thread=99999999999999999999").status_code == 400
    assert token.get("/api/v1/members/a%00b/").status_code == 404
    assert token.get("/api/v1/log/?actor=nobody&question=x").json()["error"]["fields"].keys() == {
        "actor",
        "question",
    }
