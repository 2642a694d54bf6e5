"""One forum in which every action of the table has something to act on."""

import io
from types import SimpleNamespace

from PIL import Image

from forum.actions.accepting import accept_answer
from forum.actions.bots import make_bot
from forum.actions.closing import close_thread, lock_thread
from forum.actions.editing import delete_post, edit_post, hide_post
from forum.actions.flagging import flag_post
from forum.actions.inviting import make_invitation
from forum.actions.merging import merge_questions
from forum.actions.posting import ask_question, post_answer, post_comment
from forum.actions.spam import remove_spam
from forum.actions.tag_names import add_synonym
from forum.actions.tokens import find_token, issue_token
from forum.actions.uploading import add_upload
from forum.models import Event, User
from tests import texts
from triage.corrections import correct_fact
from triage.duplicates.actions import reject_duplicates
from triage.models import Report
from triage.teaching.actions import Lesson, retire_cause, teach_cause
from unstuck.webhooks.models import Webhook

SECRET = "Zq7wombat9Kx2tulip"
LESSON = {
    "title": "The queue is full",
    "family": "shape",
    "explanation": "",
    "fix": "Wait.",
    "needs_error": False,
    "phrase": "no room in the queue",
}


def picture():
    file = io.BytesIO()
    Image.new("RGB", (8, 8)).save(file, "PNG")
    file.name = "picture.png"
    file.seek(0)
    return file


def set_scene(*, author, helper, work):
    """The author asked every question. None of the table's moderators has acted yet."""
    keeper = User.objects.create_superuser("keeper")
    spammer = User.objects.create_user("spammer")

    def ask(title, body="It says: no room in the queue", **options):
        return ask_question(author=author, title=title, body=body, **options)

    def answer_to(question, by=helper):
        return post_answer(author=by, question=question, body="Change the size.")

    scene = SimpleNamespace(author=author, helper=helper, spammer=spammer)
    scene.question = ask("Open", texts.SHAPE_ERROR, tags=["cluster", "queue"])
    scene.answer, scene.hidden = answer_to(scene.question), answer_to(scene.question)
    scene.other, scene.solved, scene.merged = ask("Other"), ask("Solved"), ask("Merged")
    scene.closed, scene.locked = ask("Closed"), ask("Locked")
    scene.accepted, scene.locked_answer = answer_to(scene.solved), answer_to(scene.locked)
    scene.deleted, scene.spam = answer_to(scene.other, by=author), answer_to(scene.other, by=spammer)
    scene.own = edit_post(editor=author, post=answer_to(scene.other, by=author), body=f"Use {SECRET}")
    scene.upload = add_upload(uploader=author, content=picture().read())

    scene.comment = post_comment(author=author, parent=scene.answer, body="Thanks.")
    scene.bot = make_bot(owner=author, username="authors-bot")
    scene.token, scene.bot_token = (
        find_token(issue_token(owner=owner, scopes=["read"])) for owner in (author, scene.bot)
    )

    accept_answer(actor=author, answer=scene.accepted)
    correct_fact(actor=author, question=scene.question, name="python", values=["3.11"])
    delete_post(actor=author, post=scene.deleted)
    flag_post(flagger=helper, post=scene.own, kind="abuse")
    hide_post(actor=keeper, post=scene.hidden)
    close_thread(actor=keeper, question=scene.closed)
    lock_thread(actor=keeper, question=scene.locked)
    merge_questions(actor=keeper, duplicate=scene.merged, target=scene.other)
    reject_duplicates(actor=keeper, questions=[scene.solved], target=scene.other)
    scene.invitation, _ = make_invitation(actor=keeper)
    scene.former = User.objects.create_user("former", is_active=False)
    remove_spam(actor=keeper, member=spammer)
    add_synonym(actor=keeper, tag_name="cluster", name="hpc")
    scene.taught, scene.retired = (
        teach_cause(actor=keeper, answer=scene.accepted, lesson=Lesson(**LESSON | {"title": title}))
        for title in ("Taught", "Retired")
    )
    retire_cause(actor=keeper, cause=scene.retired)
    work()

    Report.objects.filter(post=scene.other.opening).update(status=Report.Status.FAILED)
    hook = {"url": "http://127.0.0.1:9/", "events": ["question.merged"], "secret": "whsec_AAAA"}
    scene.webhook, scene.paused = (
        Webhook.objects.create(**hook, state=each) for each in ("active", "paused")
    )
    scene.delivery = scene.webhook.deliveries.create(topic="ping", state="failed")  # no worker sends it
    scene.report = Report.objects.get(post=scene.question.opening)
    scene.hiding = Event.objects.get(kind=Event.Kind.HIDDEN)
    return scene
