"""A small forum in which everything has been done once. It is written through the release's own actions."""

import json
from datetime import UTC, datetime
from io import StringIO
from tempfile import NamedTemporaryFile

from allauth.mfa.recovery_codes.internal.auth import RecoveryCodes
from allauth.mfa.totp.internal.auth import TOTP
from django.apps import apps
from django.core.management import call_command
from django.utils import timezone

from forum.actions import (
    accepting,
    accounts,
    bots,
    closing,
    editing,
    flagging,
    following,
    inviting,
    leaving,
    merging,
    notifications,
    posting,
    purging,
    spam,
    suspending,
    tag_names,
    tagging,
    tokens,
    uploading,
    voting,
)
from forum.changes import end_of_feed
from forum.errands import run_errands
from forum.inbox.events import act_on
from forum.models import Bucket, Invitation, Tag, User
from forum.receipts import once
from forum.tasks import notify
from tests import images
from triage import corrections, verdicts
from triage.analysis import analyse_post, due_posts
from triage.duplicates import actions as duplicates
from triage.models import Report
from triage.similar.index import count_terms
from triage.similar.neighbours import compare, uncompared
from triage.teaching import actions as teaching
from unstuck.monitoring.models import Heartbeat
from unstuck.webhooks import actions as webhooks
from unstuck.webhooks.models import Delivery, Topic
from unstuck.webhooks.routing import route
from unstuck.webhooks.tasks import deliver

PASSWORD = "a password from long ago"
SECOND_FACTOR = "JBSWY3DPEHPK3PXPJBSWY3DPEHPK3PXP"
NEVER = datetime(2200, 1, 1, tzinfo=UTC)
# Libraries make these tables, and the forum leaves them empty.
UNUSED = {"auth.Group", "account.EmailConfirmation", "socialaccount.SocialApp", "socialaccount.SocialToken"}
SHAPES = """\
It stops on the first batch, with torch 2.3.0.

Traceback (most recent call last):
  File "/srv/vision/train.py", line 41, in forward
    x = self.head(x)
RuntimeError: mat1 and mat2 shapes cannot be multiplied (32x512 and 256x10)
"""
IMPORTED = [
    {
        "id": "7",
        "title": "Le modèle ne converge pas, 損失が NaN",
        "body": "A tab\there, a \\backslash, 'quotes', <b>markup</b>, 🙂 and\n\\.\non a line of its own.",
        "author": "wiki-writer",
        "url": "https://wiki.example.org/7",
        "licence": "CC BY 4.0",
        "created": "2024-03-01T09:30:00Z",
        "tags": ["training"],
        "answers": [{"body": "Lower the learning rate.", "accepted": True, "score": 4}],
        "comments": [{"body": "Seen here too."}],
    },
    {"id": "8", "title": "Loss is NaN again", "url": "https://wiki.example.org/8", "duplicate_of": "7"},
    {"id": "9", "title": "A tracker's issue with no date, author or body", "closed_as_completed": True},
]


def fill():
    admin, moderator, asker, helper = _members()
    _integrations(admin, helper)
    shapes, queue = _threads(moderator, asker, helper)
    _work()
    _diagnoses(moderator, asker, helper, shapes, queue)
    _tags(moderator, helper, shapes)
    _moderation(moderator, asker, helper, shapes)
    with NamedTemporaryFile("w", suffix=".jsonl") as file:
        file.writelines(f"{json.dumps(thread)}\n" for thread in IMPORTED)
        file.flush()
        call_command("import", file.name, verbosity=0, stdout=StringIO())
    call_command("export", verbosity=0, stdout=StringIO())
    _work()
    Delivery.objects.update(state="failed")  # so that no forum which opens this sends them
    Delivery.objects.earliest("pk").attempts.create(status=503, started_at=timezone.now(), milliseconds=12)
    posting.post_answer(author=helper, question=shapes, body="This one was still waiting for the worker.")
    end_of_feed()


def empty_tables():
    return {model._meta.label for model in apps.get_models() if not model.objects.exists()} - UNUSED


def _member(name):
    member = User.objects.create_user(name, PASSWORD, email=f"{name}@example.org")
    member.emailaddress_set.get_or_create(email=member.email, primary=True)
    return member


def _members():
    admin, moderator, asker, helper = map(_member, ("admin", "moderator", "asker", "helper"))
    accounts.grant_role(user=admin, role=User.Role.ADMIN)
    admin.refresh_from_db()
    accounts.change_role(actor=admin, member=moderator, role=User.Role.MODERATOR, reason="Knows the cluster.")
    moderator.refresh_from_db()
    accounts.update_profile(user=helper, display_name="The Hélper", about="Looks after the loaders.")
    notifications.set_preference(user=asker, kind="comment", email=False)
    TOTP.activate(moderator, SECOND_FACTOR)
    RecoveryCodes.activate(moderator)
    helper.socialaccount_set.create(provider="github", uid="1", extra_data={"login": "helper"})
    inviting.make_invitation(actor=admin, email="invited@example.org", note="Starts on Monday.")
    Invitation.objects.update(expires_at=NEVER)
    return admin, moderator, asker, helper


def _integrations(admin, helper):
    bot = bots.make_bot(owner=helper, username="nightly-bot", about="Posts what fails at night.")
    tokens.issue_token(owner=bot, scopes=["read", "write"], name="The nightly run")
    tokens.revoke_token(
        actor=helper, token=tokens.find_token(tokens.issue_token(owner=helper, scopes=["read"]))
    )

    def ask():
        return {"id": posting.ask_question(author=bot, title="The nightly run failed", body=SHAPES).pk}

    once(owner=bot, key="night-1", request="POST questions/", act=ask)
    Bucket.objects.create(name="requests 192.0.2.1", empty_at=timezone.now())
    Heartbeat.objects.create(part="worker", seen_at=timezone.now(), back_at=timezone.now())
    hook = {"actor": admin, "url": "http://127.0.0.1:9/"}
    webhooks.add_webhook(**hook, name="Everything", events=Topic.values)
    webhooks.pause_webhook(
        actor=admin, webhook=webhooks.add_webhook(**hook, name="Paused", events=Topic.values[:1])
    )


def _threads(moderator, asker, helper):
    shown, removed, _ = (
        uploading.add_upload(uploader=asker, content=images.saved(images.screenshot((40, 20)), format))
        for format in ("PNG", "PNG", "JPEG")
    )
    body = f"{SHAPES}\n{shown.markdown}\n\n{removed.markdown}"
    shapes = posting.ask_question(author=asker, title="It fails", body=body, tags=["vision", "cluster"])
    uploading.remove_upload(actor=asker, upload=removed)
    editing.edit_post(editor=asker, post=shapes.opening, title="My classifier fails on the first batch")
    answer = posting.post_answer(author=helper, question=shapes, body="Change the size.")
    editing.edit_post(editor=helper, post=answer, body="Give the head 512 inputs.")
    posting.post_comment(author=asker, parent=answer, body="That was it, @helper.")
    accepting.accept_answer(actor=asker, answer=answer)
    voting.cast_vote(voter=asker, post=answer, value=1)
    voting.cast_vote(voter=helper, post=shapes.opening, value=1)
    following.follow(user=moderator, subject=shapes)

    twin = posting.ask_question(author=helper, title="Shapes cannot be multiplied", body=SHAPES)
    posting.post_answer(author=moderator, question=twin, body="Print the shape before the head.")
    merging.merge_questions(actor=moderator, duplicate=twin, target=shapes, reason="The same error.")

    queue = posting.ask_question(
        author=asker, title="My job is refused", body="It says: no room in the queue"
    )
    answer = posting.post_answer(author=helper, question=queue, body="Submit it after six.")
    accepting.accept_answer(actor=asker, answer=answer)
    return shapes, queue


def _diagnoses(moderator, asker, helper, shapes, queue):
    cause = Report.objects.get(post=shapes.opening).data["causes"][0]["id"]
    verdicts.judge_cause(voter=helper, question=shapes, cause_id=cause, is_right=True)
    corrections.correct_fact(actor=asker, question=shapes, name="python", values=["3.11"])
    corrections.rule_on_causes(actor=moderator, question=shapes, cause=cause, reason="Checked.")
    queue.refresh_from_db()
    for title in ("The queue is full", "The queue is shut"):
        lesson = teaching.Lesson(
            title=title,
            family="shape",
            explanation="It holds ten jobs.",
            fix="Wait.",
            needs_error=False,
            phrase="no room in the queue",
        )
        taught = teaching.teach_cause(actor=moderator, answer=queue.accepted_answer, lesson=lesson)
    teaching.retire_cause(actor=moderator, cause=taught)

    again = posting.ask_question(author=helper, title="Refused too", body="I get: no room in the queue")
    duplicates.suggest_duplicate(actor=asker, question=again, other=queue, note="The same queue.")
    duplicates.reject_duplicates(actor=moderator, questions=[queue], target=shapes, reason="Unrelated.")


def _tags(moderator, helper, shapes):
    tagging.retag_question(actor=moderator, question=shapes, add=["images"], remove=["pytorch"])
    tag_names.describe_tag(actor=moderator, tag_name="cluster", description="Our shared machines.")
    tag_names.add_synonym(actor=moderator, tag_name="cluster", name="hpc")
    tag_names.merge_tags(actor=moderator, tag_name="images", into="vision")
    following.follow(user=helper, subject=Tag.objects.get(name="cluster"))


def _moderation(moderator, asker, helper, shapes):
    spammer, suspended, leaver = map(_member, ("spammer", "suspended", "leaver"))
    busy = posting.ask_question(author=asker, title="Which driver should I use", body="We have two cards.")

    def answer(author, body):
        return posting.post_answer(author=author, question=busy, body=body)

    rude = answer(suspended, "Read the manual.")
    flagging.flag_post(flagger=asker, post=rude, kind="abuse")
    editing.hide_post(actor=moderator, post=rude, reason="Not helpful.")
    flagging.flag_post(flagger=asker, post=answer(helper, "Any will do."), kind="other", note="Out of date.")
    editing.delete_post(actor=helper, post=answer(helper, "Meant for another thread."))
    leak = answer(helper, "Our mirror takes Zq7wombat9Kx2tulip")
    purging.purge_secret(actor=moderator, post=leak, secret="Zq7wombat9Kx2tulip")
    answer(spammer, "Cheap cards for sale.")
    spam.remove_spam(actor=moderator, member=spammer)
    suspending.suspend_member(actor=moderator, member=suspended, days=None, reason="Rude twice.")
    answer(leaver, "Take the newest.")
    leaving.leave_forum(user=leaver, erase_posts=False)
    closing.close_thread(actor=moderator, question=busy, reason="A matter of taste.")
    closing.lock_thread(actor=moderator, question=busy)


def _work():
    for post_id in [*due_posts(), *due_posts(urgent=False)]:
        analyse_post(post_id)
    count_terms()
    for question_id in uncompared():
        compare(question_id)
    run_errands(notify, act_on)
    run_errands(deliver, route)
