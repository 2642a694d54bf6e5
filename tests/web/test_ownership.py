import json
from datetime import timedelta
from io import BytesIO
from types import SimpleNamespace
from zipfile import ZipFile

import pytest
from allauth.account.models import EmailAddress
from allauth.mfa.models import Authenticator
from allauth.socialaccount.models import SocialAccount
from django.apps import apps
from django.contrib.sessions.models import Session
from django.core.files.storage import default_storage
from django.test import Client
from django.utils import timezone

from forum.actions.accepting import accept_answer
from forum.actions.bots import make_bot
from forum.actions.editing import delete_post, edit_post
from forum.actions.flagging import flag_post
from forum.actions.inviting import make_invitation
from forum.actions.merging import merge_questions
from forum.actions.notifications import set_preference
from forum.actions.posting import post_answer, post_comment
from forum.actions.spam import remove_spam
from forum.actions.tokens import issue_token
from forum.actions.uploading import add_upload
from forum.actions.voting import cast_vote
from forum.models import Event, Notification, Post, User
from tests import texts
from tests.html import Document
from tests.images import saved
from triage.models import Correction, Verdict
from triage.teaching.actions import Lesson, teach_cause
from unstuck.personal_data.deletion import delete_account
from unstuck.personal_data.tables import tables_of

pytestmark = pytest.mark.slow

# Every link to a member: the file of their download that has it, and whether its rows outlive the account.
GOES, STAYS = "goes", "stays, anonymous"
ONLY_IN_ACTIVITY = None  # it says who moderated someone else's thread, as their events do
ONLY_A_DAY = None  # a sealed copy of a reply, for a request that is sent again
LINKS = {
    "account.EmailAddress.user": ("email_addresses", GOES),
    "forum.Event.actor": ("activity", STAYS),
    "forum.Flag.flagger": ("flags", STAYS),
    "forum.Follow.user": ("follows", GOES),
    "forum.Invitation.inviter": ("invitations", GOES),
    "forum.Notification.user": ("notifications", GOES),
    "forum.Post.author": ("posts", STAYS),
    "forum.Post.deleted_by": (ONLY_IN_ACTIVITY, STAYS),
    "forum.Preference.user": ("preferences", GOES),
    "forum.Question.author": ("questions", STAYS),
    "forum.Question.merged_by": (ONLY_IN_ACTIVITY, STAYS),
    "forum.Receipt.owner": (ONLY_A_DAY, GOES),
    "forum.Revision.editor": ("revisions", STAYS),
    "forum.SpamRemoval.member": ("spam_removals", STAYS),
    "forum.Token.owner": ("tokens", GOES),
    "forum.Upload.uploader": ("images", GOES),
    "forum.User.owner": ("bots", STAYS),
    "forum.Vote.voter": ("votes", STAYS),
    "mfa.Authenticator.user": ("second_factors", GOES),
    "socialaccount.SocialAccount.user": ("connections", GOES),
    "triage.Rejection.moderator": (ONLY_IN_ACTIVITY, STAYS),
    "triage.Suggestion.member": ("duplicate_suggestions", GOES),
    "triage.TaughtCause.teacher": ("taught_causes", STAYS),
    "triage.Verdict.voter": ("verdicts", STAYS),
}
# Each is in all that they wrote of its kind.
WHO, WROTE, REMARKED, OTHERS = "zebedee", "quokka", "wombat", "narwhal"
ERROR = f'Traceback (most recent call last):\n  File "{WROTE}.py", line 1, in <module>\nKeyError: {WROTE!r}'


def links_to_members():
    fields = (field for model in apps.get_models(include_auto_created=True) for field in model._meta.fields)
    return {str(field): field for field in fields if field.related_model is User}


def tables_holding(word):
    models = apps.get_models()
    return {model._meta.label for model in models if word in str(list(model.objects.values_list())).lower()}


def leave(browser, posts, password=texts.PASSWORD):
    return browser.post("/accounts/data/delete/", {"posts": posts, "password": password})


@pytest.fixture
def life(ask, helper, moderator, work, signed_in):
    """A member who has done a little of everything."""
    member = User.objects.create_user(
        WHO, texts.PASSWORD, email=f"{WHO}@example.org", display_name=WHO, about=WHO, role=User.Role.MODERATOR
    )
    EmailAddress.objects.create(user=member, email=member.email)
    SocialAccount.objects.create(user=member, provider="github", uid="1", extra_data={"login": WHO})
    factor = Authenticator.objects.create(user=member, type="totp", data={"secret": "JBSWY3DPEHPK3PXP"})
    invitation, _ = make_invitation(actor=member, email="friend@example.org")
    image, unposted = (add_upload(uploader=member, content=saved()) for _ in range(2))
    answered = ask(f"First {WROTE}\n\n{ERROR}", title=f"Early {WROTE}", author=member)
    body = f"{image.markdown}\n\n{ERROR}"
    edit_post(editor=member, post=answered.opening, title=f"A {WROTE}", body=body, summary=WROTE)
    reply = post_answer(author=helper, question=answered, body=f"Try a {OTHERS}.")
    accept_answer(actor=member, answer=reply)
    post_comment(author=member, parent=reply, body=f"Thanks, {WROTE}.")
    alone = ask(ERROR, title=f"Another {WROTE}", author=member)

    theirs = ask(f"A {OTHERS} fails.", title=f"My {OTHERS}", author=helper)
    answer = post_answer(author=member, question=theirs, body=ERROR)
    accept_answer(actor=helper, answer=answer)
    post_comment(author=helper, parent=answer, body=f"The {OTHERS} thanks you.")
    delete_post(actor=member, post=post_answer(author=member, question=theirs, body=WROTE), reason=WROTE)
    edit_post(editor=member, post=theirs.opening, body=f"A {OTHERS} fails often.", summary=WROTE)
    cast_vote(voter=member, post=theirs.opening, value=1)
    flag_post(flagger=member, post=theirs.opening, kind="other", note=REMARKED)
    work()

    lesson = Lesson(
        title="A known cause", family="data", explanation="", fix="Add the key.", needs_error=True, phrase=""
    )
    teach_cause(actor=member, answer=reply, lesson=lesson)
    Correction.objects.create(question=answered, facts={"gpu": [WROTE]})
    Verdict.objects.create(question=theirs, cause="missing-key", voter=member, is_right=True)
    member.duplicate_suggestions.create(question=theirs, other=answered, note=REMARKED)
    member.spam_removals.create(undone_at=timezone.now(), earlier_suspension_reason=REMARKED)
    Notification.objects.create(user=member, event=Event.objects.first(), kind="mention", post=reply)
    set_preference(user=member, kind="answer", email=False)
    bot = make_bot(owner=member, username=f"{WHO}-bot", about=WHO)
    post_comment(author=bot, parent=reply, body=f"A {WROTE} was seen.")
    issue_token(owner=bot, scopes=["read"], name=WHO)
    token, browser = issue_token(owner=member, scopes=["read"], name=WHO), signed_in(member)
    work()
    return SimpleNamespace(**locals())


def test_every_link_to_a_member_is_accounted_for():
    assert set(links_to_members()) == set(LINKS), "Decide on it in unstuck/personal_data/, and list it here."


def test_each_link_is_exported_from_its_own_table(asker):
    tables, fields = tables_of(asker), links_to_members()

    for link, (file, _) in LINKS.items():
        assert file is None or tables[file].model is fields[link].model


def test_a_download_has_all_of_ones_own_data_and_none_of_other_peoples(life):
    reply = life.browser.post("/accounts/data/download/")

    assert reply["Content-Disposition"].startswith(f'attachment; filename="{WHO}-')
    archive = ZipFile(BytesIO(reply.getvalue()))
    files = {
        name[:-5]: json.loads(archive.read(name)) for name in archive.namelist() if name.endswith(".json")
    }
    assert [name for name, rows in files.items() if not rows] == []
    assert files["profile"]["email"] == life.member.email
    assert [post["id"] for post in files["posts"]] == sorted(life.member.posts.values_list("pk", flat=True))
    assert files["revisions"][0]["title"] == f"Early {WROTE}"
    assert life.token.startswith(files["tokens"][-1]["prefix"])
    with default_storage.open(life.image.name) as image:
        assert archive.read(f"images/{life.image.name}") == image.read()
    secrets = (life.member.tokens.get().digest, life.factor.data["secret"], life.invitation.digest)
    for absent in (OTHERS, "helper", life.member.password, *secrets):
        assert absent not in json.dumps(files)


def test_downloads_are_limited(signed_in, asker, settings):
    browser = signed_in(asker)

    settings.RATE_LIMITS = True
    replies = [browser.post("/accounts/data/download/") for _ in range(11)]

    assert [reply.status_code for reply in replies] == [200] * 10 + [429]
    assert replies[-1]["Retry-After"] == "360"


def test_a_visitor_is_asked_to_sign_in(client, db):
    assert client.get("/accounts/data/").url.startswith("/accounts/login/")
    assert client.post("/accounts/data/download/").url.startswith("/accounts/login/")
    assert leave(client, "erase").url.startswith("/accounts/login/")


@pytest.mark.parametrize(
    ("posts", "password", "reason"),
    [("erase", "a guess", "not your password"), ("", texts.PASSWORD, "Choose what happens")],
)
def test_leaving_takes_the_password_and_a_choice(signed_in, asker, question, posts, password, reason):
    assert reason in Document(leave(signed_in(asker), posts, password)).words
    assert User.objects.get(pk=asker.pk).is_active


def test_the_last_admin_cannot_leave(signed_in, admin, helper):
    assert "The forum needs an admin" in Document(leave(signed_in(admin), "keep")).words

    User.objects.filter(pk=helper.pk).update(role=User.Role.ADMIN)
    assert leave(signed_in(admin), "keep").status_code == 302
    assert list(User.objects.filter(role=User.Role.ADMIN)) == [helper]


def test_posts_that_are_kept_stay_under_no_name(life, client, signed_in, django_capture_on_commit_callbacks):
    signed_in(life.member)  # on another computer
    signed_in(life.helper)

    with django_capture_on_commit_callbacks(execute=True):
        leave(life.browser, "keep")

    assert tables_holding(WHO) == tables_holding(REMARKED) == set()
    signed_in_as = {session.get_decoded().get("_auth_user_id") for session in Session.objects.all()}
    assert signed_in_as - {None} == {str(life.helper.pk)}
    page = Document(client.get(life.answered.get_absolute_url()))
    assert f"Thanks, {WROTE}." in page.words
    assert "Deleted member asked" in page.words
    assert client.get(life.image.get_absolute_url()).status_code == 200
    assert not default_storage.exists(life.unposted.name)
    event = Event.objects.get(kind=Event.Kind.ACCOUNT_DELETED, actor=life.member)
    assert (event.details, event.reason) == ({"posts": "kept"}, "")


def test_erasing_leaves_no_copy_of_ones_text(life, work, django_capture_on_commit_callbacks):
    assert {"triage.Report", "triage.IndexEntry", "triage.TaughtCause"} <= tables_holding(WROTE)

    with django_capture_on_commit_callbacks(execute=True):
        leave(life.browser, "erase")

    assert tables_holding(WROTE) == set()  # at once, with no worker
    work()
    assert tables_holding(WROTE) == tables_holding(WHO) == set()
    assert not default_storage.exists(life.image.name)
    for link, field in links_to_members().items():
        if LINKS[link][1] == GOES:
            assert not field.model.objects.filter(**{field.name: life.member}).exists(), link


def test_what_others_wrote_outlives_the_posts_that_it_hangs_on(life, client):
    leave(life.browser, "erase")

    answered = Document(client.get(life.answered.get_absolute_url())).words
    assert "A question by a deleted member" in answered
    assert f"Try a {OTHERS}." in answered
    assert f"The {OTHERS} thanks you." in Document(client.get(life.theirs.get_absolute_url())).words
    assert client.get(f"/posts/{life.answer.pk}/history/").status_code == 200
    assert client.get(life.alone.get_absolute_url()).status_code == 404
    life.theirs.refresh_from_db()
    life.answered.refresh_from_db()
    assert (life.theirs.solved, life.answered.solved) == (False, True)


@pytest.mark.parametrize("leaver", ["asker", "helper"])
def test_a_merged_thread_outlives_either_of_its_askers(request, leaver, client, ask, helper, moderator):
    target, duplicate = ask("Written by asker."), ask("Written by helper.", author=helper)
    merge_questions(actor=moderator, duplicate=duplicate, target=target)

    delete_account(user=request.getfixturevalue(leaver), erase_posts=True)

    words = Document(client.get(target.get_absolute_url())).words
    assert {name for name in ("asker", "helper") if f"Written by {name}." in words} == {"asker", "helper"} - {
        leaver
    }


def test_the_name_and_address_are_free_again_and_the_password_is_dead(signed_in, asker):
    leave(signed_in(asker), "keep")

    assert (
        Client().post("/accounts/login/", {"login": "asker", "password": texts.PASSWORD}).status_code == 200
    )
    Client().post(
        "/accounts/signup/", {"username": "asker", "email": asker.email, "password1": texts.PASSWORD}
    )
    assert User.objects.get(username="asker", email=asker.email) != asker


def test_a_suspended_spammer_can_leave_but_not_dodge_the_clean_up(signed_in, helper, moderator, answer):
    cast_vote(voter=helper, post=answer.question.opening, value=-1)
    User.objects.filter(pk=helper.pk).update(suspended_until=timezone.now() + timedelta(days=1))
    browser = signed_in(helper)
    assert browser.post("/accounts/data/download/").status_code == 200
    assert leave(browser, "keep").status_code == 302

    helper.refresh_from_db()
    assert helper.kind == User.Kind.DELETED
    assert signed_in(moderator).get(helper.get_absolute_url()).status_code == 200
    remove_spam(actor=moderator, member=helper)

    assert Post.objects.get(pk=answer.pk).deleted_at
    assert Post.objects.get(pk=answer.question.opening.pk).score == 0


def test_erasing_does_not_bring_a_hidden_post_back(question, answer, asker, moderator, client):
    delete_post(actor=moderator, post=question.opening)

    delete_account(user=asker, erase_posts=True)

    assert client.get(question.get_absolute_url()).status_code == 404
