"""Gives every page something awkward to show. It runs inside the forum, through `unstuck shell`."""

import json
import re

from django.conf import settings
from django.test import Client
from django.urls import resolve

from forum.actions.accepting import accept_answer
from forum.actions.accounts import grant_role, update_profile
from forum.actions.bots import make_bot
from forum.actions.closing import close_thread, lock_thread
from forum.actions.editing import edit_post, hide_post
from forum.actions.flagging import flag_post
from forum.actions.following import follow
from forum.actions.merging import merge_questions
from forum.actions.posting import ask_question, post_answer, post_comment
from forum.actions.suspending import suspend_member
from forum.actions.tag_names import add_synonym, describe_tag
from forum.actions.tokens import issue_token
from forum.actions.uploading import add_upload
from forum.actions.voting import cast_vote
from forum.inbox.letters import write_letter
from forum.models import Errand, Notification, Question, Tag, User
from tests import images, texts
from tests.forums import eventually
from tests.journeys import awkward
from tests.journeys.staging import stage_pages
from triage.duplicates.actions import reject_duplicates, suggest_duplicate
from triage.models import IndexEntry, Report
from triage.similar.neighbours import uncompared
from triage.teaching.actions import Lesson, teach_cause
from unstuck.webhooks.models import Webhook

CAST = {"member": awkward.NAME, "helper": "mira", "suspended": "noisy", "moderator": "tomas", "admin": "ines"}


def wait_for_the_worker():
    pending = Report.objects.filter(status=Report.Status.PENDING)
    eventually(lambda: not (pending.exists() or Errand.objects.exists() or uncompared()), seconds=300)


def session_of(user):
    client = Client()
    client.force_login(user)
    return client.cookies[settings.SESSION_COOKIE_NAME].value


def make_cast():
    cast = {
        part: User.objects.create_user(name, email=f"{name}@example.org", password=texts.PASSWORD)
        for part, name in CAST.items()
    }
    grant_role(user=cast["moderator"], role=User.Role.MODERATOR)
    grant_role(user=cast["admin"], role=User.Role.ADMIN)
    update_profile(user=cast["member"], display_name=awkward.WORD[:50], about=awkward.SENTENCE)
    for user in cast.values():
        user.refresh_from_db()
    return cast


def write_threads(*, member, helper, suspended, moderator, admin):
    def ask(title, body, **options):
        return ask_question(author=member, title=title, body=body, **options)

    upload = add_upload(uploader=member, content=images.saved(images.screenshot((2400, 200))))
    picture = f"![The terminal](/uploads/{upload.name})"
    question = ask(awkward.TITLE, f"{awkward.QUESTION}\n\n{picture}", tags=[awkward.TAG, "cluster"])
    follow(user=admin, subject=question)
    follow(user=admin, subject=Tag.objects.get(name=awkward.TAG))
    answer = post_answer(author=helper, question=question, body=f"@{admin.username} {awkward.SENTENCE}")
    post_comment(author=member, parent=answer, body=awkward.SENTENCE)
    cast_vote(voter=member, post=answer, value=1)
    edit_post(
        editor=member, post=question.opening, title=f"{awkward.TITLE} twice", summary=awkward.WORD[:200]
    )

    hidden, flagged = (post_answer(author=suspended, question=question, body=awkward.WORD + n) for n in "12")
    hide_post(actor=moderator, post=hidden, reason=awkward.SENTENCE)
    flag_post(flagger=member, post=flagged, kind="spam", note=awkward.SENTENCE)
    suspend_member(actor=moderator, member=suspended, days=None, reason=awkward.SENTENCE)

    merged, twin, unlike = (ask(f"{awkward.TITLE} {n}", awkward.ERROR) for n in ("too", "again", "here"))
    Question.objects.filter(pk=twin.pk).update(title=awkward.IMPORTED_TITLE)
    post_answer(author=helper, question=merged, body="Give the layer 512 inputs.")
    merge_questions(actor=moderator, duplicate=merged, target=question, reason=awkward.SENTENCE)
    reject_duplicates(actor=moderator, questions=[unlike], target=question, reason=awkward.SENTENCE)
    suggest_duplicate(actor=helper, question=twin, other=question, note=awkward.SENTENCE)

    long = ask("Which card should I buy?", "For small models.")
    for size in range(8, 28):  # more than a page
        post_answer(author=helper, question=long, body=f"One with {size} GB.")

    solved = ask("The job dies while staging", awkward.UNKNOWN_ERROR)
    accepted = post_answer(author=helper, question=solved, body=f"Run `scratch-tidy`. {awkward.SENTENCE}")
    accept_answer(actor=member, answer=accepted)
    close_thread(actor=moderator, question=solved, reason=awkward.SENTENCE)
    return {
        "question_id": question.pk,
        "post_id": question.opening.pk,
        "name": upload.name,
        "answer": answer.pk,
        "accepted": accepted.pk,
        "hidden": hidden.pk,
        "merged": merged.pk,
        "solved": solved.pk,
        "long": long.pk,
        "duplicate_id": twin.pk,
        "target_id": question.pk,
    }, accepted


def equip(*, member, moderator, accepted):
    describe_tag(actor=moderator, tag_name=awkward.TAG, description=awkward.WORD[:200])
    add_synonym(actor=moderator, tag_name=awkward.TAG, name=awkward.TAG.replace("w", "m"))
    lesson = Lesson(
        title=awkward.WORD[:100],
        family="shape",
        explanation=awkward.SENTENCE,
        fix=awkward.CODE,
        needs_error=True,
        phrase="",
    )
    taught = teach_cause(actor=moderator, answer=accepted, lesson=lesson)
    bot = make_bot(owner=member, username="M" * 30, about=awkward.SENTENCE)
    post_comment(author=bot, parent=accepted, body="The nightly run agrees.")
    lock_thread(actor=moderator, question=accepted.question)
    for owner in (member, bot):
        issue_token(owner=owner, scopes=["read", "write"], name=awkward.WORD[:50], days=30)
    # It is paused, so nothing is ever sent.
    webhook = Webhook.objects.create(
        name=awkward.WORD[:50],
        url=f"http://127.0.0.1:9/{awkward.WORD}",
        events=["question.merged"],
        secret="whsec_AAAA",
        state=Webhook.State.PAUSED,
    )
    webhook.deliveries.create(topic="ping", state="failed")
    return {"cause_id": taught.cause_id, "bot": bot.username, "webhook_id": webhook.pk}


def set_scene():
    """Prints a session for each of the cast, the values for the tour's addresses, and the staged pages."""
    cast = make_cast()
    values, accepted = write_threads(**cast)
    wait_for_the_worker()
    values |= equip(member=cast["member"], moderator=cast["moderator"], accepted=accepted)
    wait_for_the_worker()
    letter = write_letter(Notification.objects.filter(user=cast["member"]).earliest("pk"))
    entry = IndexEntry.objects.get(pk=values["duplicate_id"])
    values |= resolve(re.search(r"/unsubscribe/[^/]+/", letter.body)[0]).kwargs
    values |= {
        "username": awkward.NAME,
        "tag_name": awkward.TAG,
        "fingerprint": entry.fingerprint,
        "cause": entry.cause,
        "slug": "threads",
    }
    sessions = {part: session_of(user) for part, user in cast.items()}
    print(json.dumps({"sessions": sessions, "values": values, "staged": stage_pages()}))
