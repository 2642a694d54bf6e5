"""Who may do what, and how to tell that it was done. Addresses and fields are filled in from the scene."""

from collections.abc import Callable
from dataclasses import dataclass, field

from forum.models import Event, Invitation, Notification, Post, Question, Tag, Token, User
from forum.tags import tags_of
from tests import texts
from tests.order.database import fresh
from tests.roles.scene import LESSON, SECRET, picture
from triage.models import Correction, Rejection, Report, TaughtCause
from unstuck.webhooks.models import Webhook

ADMINS = {"admin"}
MODERATORS = ADMINS | {"moderator"}
STEERERS = MODERATORS | {"author"}
MEMBERS = STEERERS | {"member", "moderator without the scope"}
OTHERS = MEMBERS - {"author"}
ACCOUNTS = MEMBERS | {"suspended"}  # in pages only: a suspended member's tokens write nothing
ROLES = sorted(ACCOUNTS | {"visitor", "admin with a read token"})


@dataclass(frozen=True)
class Action:
    allowed: set[str]
    page: str | None
    api: str | None  # "PATCH path" if it is no POST
    done: Callable  # takes the scene and the user
    fields: dict = field(default_factory=dict)
    page_fields: dict | None = None  # where the form differs from the API
    given: Callable | None = None  # prepares something of the user's own
    takes_reason: bool = True


def plain(*arguments, **options):
    """An action that is not a moderator's, and so has no reason."""
    return Action(*arguments, **options, takes_reason=False)


def wrote(kind):
    return lambda s, user: Post.objects.filter(kind=kind, author=user, body="New text").exists()


def corrected(**state):
    return lambda s, user: Correction.objects.filter(question=s.question, **state).exists()


def tag_exists(name, **state):
    return lambda s, user: Tag.objects.filter(name=name, **state).exists()


def is_merged(s, user):
    return fresh(s.question).merged_into == s.other


def is_unmerged(s, user):
    return fresh(s.merged).merged_into is None


def is_retagged(s, user):
    return "slurm" in tags_of(s.question)


def follows(**subject):
    return lambda s, user: user.follows.filter(is_following=True, **subject).exists()


def notify(s, user):
    Notification.objects.get_or_create(user=user, event=s.hiding, kind="answer", post=s.answer)


def mail_is_off(s, user):
    return user.preferences.filter(kind="answer", email=False).exists()


def decision(name, question, done):
    route = f"duplicates/{name}/"
    chosen = {"questions": [f"{{{question}.pk}}"]}
    fields, page_fields = chosen | {"into": "{other.pk}"}, chosen | {"target": "{other.pk}"}
    return Action(MODERATORS, f"moderation/{route}", route, done, fields, page_fields)


def on_thread(allowed, name, question, done, *fields, **options):
    start = f"questions/{{{question}.pk}}"
    return Action(allowed, f"{start}/-/{name}/", f"{start}/{name}/", done, *fields, **options)


def for_moderators(route, done, *fields, allowed=MODERATORS, **options):
    return Action(allowed, f"moderation/{route}", route, done, *fields, **options)


def for_admins(route, done, *fields, page=None, api=None):
    return plain(ADMINS, f"moderation/webhooks/{page or route}", api or f"webhooks/{route}", done, *fields)


def has_new_hook(s, user):
    return Webhook.objects.filter(url=HOOK["url"]).exists()


HOOK = {"url": "http://127.0.0.1:9/new", "events": ["question.asked"], "format": "json"}
BODY = {"body": "New text"}
CAUSE = "torch-linear-input-size"

WRITING = {
    "ask": plain(
        MEMBERS,
        "questions/ask/",
        "questions/",
        lambda s, user: Question.objects.filter(title="New", author=user).exists(),
        BODY | {"title": "New"},
    ),
    "answer": plain(
        MEMBERS,
        "questions/{question.pk}/-/answer/",
        "questions/{question.pk}/answers/",
        wrote("answer"),
        BODY,
    ),
    "answer a closed thread": plain(
        set(), "questions/{closed.pk}/-/answer/", "questions/{closed.pk}/answers/", wrote("answer"), BODY
    ),
    "answer a locked thread": plain(
        MODERATORS, "questions/{locked.pk}/-/answer/", "questions/{locked.pk}/answers/", wrote("answer"), BODY
    ),
    "comment": plain(
        MEMBERS, "posts/{answer.pk}/comment/", "answers/{answer.pk}/comments/", wrote("comment"), BODY
    ),
    "edit": plain(
        STEERERS,
        "posts/{own.pk}/edit/",
        "PATCH answers/{own.pk}/",
        lambda s, user: fresh(s.own).body == "New text",
        BODY,
    ),
    "delete": plain(
        STEERERS,
        "posts/{own.pk}/delete/",
        "DELETE answers/{own.pk}/",
        lambda s, user: fresh(s.own).deleted_at,
    ),
    "comment on a question": plain(
        MEMBERS, None, "questions/{question.pk}/comments/", wrote("comment"), BODY
    ),
    "comment in a locked thread": plain(
        MODERATORS, None, "questions/{locked.pk}/comments/", wrote("comment"), BODY
    ),
    "edit a question": plain(
        STEERERS, None, "PATCH questions/{question.pk}/", is_retagged, {"tags": ["slurm"]}
    ),
    "edit a comment": plain(
        STEERERS,
        None,
        "PATCH comments/{comment.pk}/",
        lambda s, user: fresh(s.comment).body == "New text",
        BODY,
    ),
    "delete a question": plain(
        STEERERS, None, "DELETE questions/{question.pk}/", lambda s, user: fresh(s.question).deleted_at
    ),
    "delete a comment": plain(
        STEERERS, None, "DELETE comments/{comment.pk}/", lambda s, user: fresh(s.comment).deleted_at
    ),
    "vote on a question": plain(
        OTHERS, None, "questions/{question.pk}/vote/", lambda s, user: user.votes.exists(), {"value": 1}
    ),
    "restore what its author deleted": plain(
        STEERERS,
        "posts/{deleted.pk}/restore/",
        "posts/{deleted.pk}/restore/",
        lambda s, user: not fresh(s.deleted).deleted_at,
    ),
    "vote": plain(
        MEMBERS,
        "posts/{answer.pk}/vote/",
        "answers/{answer.pk}/vote/",
        lambda s, user: fresh(s.answer).score,
        {"value": 1},
    ),
    "vote on the author's post": plain(
        OTHERS,
        "posts/{own.pk}/vote/",
        "answers/{own.pk}/vote/",
        lambda s, user: fresh(s.own).score,
        {"value": 1},
    ),
    "vote in a locked thread": plain(
        MODERATORS,
        "posts/{locked_answer.pk}/vote/",
        "answers/{locked_answer.pk}/vote/",
        lambda s, user: fresh(s.locked_answer).score,
        {"value": 1},
    ),
    "accept for the asker": Action(
        MODERATORS, "posts/{answer.pk}/accept/for-asker/", None, lambda s, user: fresh(s.question).solved
    ),
    "accept": plain(
        STEERERS,
        "posts/{answer.pk}/accept/",
        "answers/{answer.pk}/accept/",
        lambda s, user: fresh(s.question).solved,
    ),
    "take back an acceptance": plain(
        STEERERS,
        "posts/{accepted.pk}/unaccept/",
        "answers/{accepted.pk}/unaccept/",
        lambda s, user: not fresh(s.solved).solved,
    ),
    "add an image": plain(
        MEMBERS,
        "uploads/",
        "uploads/",
        lambda s, user: user.uploads.exclude(pk=s.upload.pk).exists(),
        {"image": picture},
    ),
    "add an image in the editor": plain(
        MEMBERS,
        "editor/image/",
        None,
        lambda s, user: user.uploads.exclude(pk=s.upload.pk).exists(),
        {"image": picture},
    ),
    "remove an image": Action(
        STEERERS | {"suspended"},
        "uploads/{upload.name}/remove/",
        "DELETE uploads/{upload.name}/",
        lambda s, user: fresh(s.upload).removed_at,
    ),
}

TRIAGE = {
    "correct a fact": plain(
        STEERERS,
        "questions/{question.pk}/-/diagnosis/fact/",
        "questions/{question.pk}/triage/facts/",
        corrected(facts__has_key="torch"),
        {"name": "torch", "values": ["2.3"]},
    ),
    "choose the error": plain(
        STEERERS,
        "questions/{question.pk}/-/diagnosis/error/",
        "questions/{question.pk}/triage/error/",
        corrected(error__has_key="type"),
        {"position": 0, "generation": "{report.generation}"},
        page_fields={"error": 0, "generation": "{report.generation}"},
    ),
    "undo corrections": plain(
        STEERERS,
        "questions/{question.pk}/-/diagnosis/undo/",
        "questions/{question.pk}/triage/undo/",
        corrected(facts={}),
    ),
    "retry a failed analysis": plain(
        MEMBERS,
        "questions/{other.pk}/-/diagnosis/retry/",
        "questions/{other.pk}/triage/retry/",
        lambda s, user: not Report.objects.filter(status="failed").exists(),
    ),
    "judge a cause": plain(
        MEMBERS,
        f"questions/{{question.pk}}/-/causes/{CAUSE}/judge/",
        f"questions/{{question.pk}}/causes/{CAUSE}/judge/",
        lambda s, user: s.question.verdicts.filter(voter=user).exists(),
        {"verdict": "right"},
    ),
    "confirm a fix": plain(
        {"author"},
        f"questions/{{question.pk}}/-/causes/{CAUSE}/fixed/",
        f"questions/{{question.pk}}/causes/{CAUSE}/fixed/",
        lambda s, user: fresh(s.question).solved,
    ),
    "hide a diagnosis": Action(
        MODERATORS,
        "questions/{question.pk}/-/diagnosis/correct/",
        "questions/{question.pk}/triage/ruling/",
        corrected(is_hidden=True),
        {"hidden": "true"},
    ),
    "teach a cause": Action(
        MODERATORS,
        "posts/{accepted.pk}/teach/",
        "answers/{accepted.pk}/teach/",
        lambda s, user: TaughtCause.objects.filter(teacher=user).exists(),
        LESSON,
    ),
    "edit a taught cause": Action(
        MODERATORS,
        "moderation/causes/{taught.cause_id}/",
        "PATCH taught-causes/{taught.cause_id}/",
        lambda s, user: fresh(s.taught).title == LESSON["title"],
        LESSON,
    ),
    "retire a cause": Action(
        MODERATORS,
        "moderation/causes/{taught.cause_id}/retire/",
        "taught-causes/{taught.cause_id}/retire/",
        lambda s, user: fresh(s.taught).is_retired,
    ),
    "revive a cause": Action(
        MODERATORS,
        "moderation/causes/{retired.cause_id}/revive/",
        "taught-causes/{retired.cause_id}/revive/",
        lambda s, user: not fresh(s.retired).is_retired,
    ),
}

DUPLICATES = {
    "suggest a duplicate": plain(
        MEMBERS,
        "questions/{question.pk}/-/suggest-duplicate/",
        "questions/{question.pk}/suggest-duplicate/",
        lambda s, user: user.duplicate_suggestions.exists(),
        {"other": "{other.pk}"},
    ),
    "merge": Action(
        MODERATORS,
        "questions/{question.pk}/-/merge/?other={other.pk}",
        "questions/{question.pk}/merge/",
        is_merged,
        {"into": "{other.pk}"},
    ),
    "unmerge": on_thread(MODERATORS, "unmerge", "merged", is_unmerged),
    "merge from the queue": decision("merge", "question", is_merged),
    "unmerge from the queue": decision("unmerge", "merged", is_unmerged),
    "reject a pair": decision("reject", "question", lambda s, user: Rejection.objects.filter(moderator=user)),
    "reopen a pair": decision("reopen", "solved", lambda s, user: not Rejection.objects.exists()),
}

TAGS = {
    "retag": on_thread(
        STEERERS, "tags", "question", is_retagged, {"add": ["slurm"]}, page_fields={"tags": "slurm"}
    ),
    "retag several threads": for_moderators(
        "tags/-/retag/", is_retagged, {"questions": ["{question.pk}"], "add": ["slurm"]}
    ),
    "describe a tag": for_moderators(
        "tags/queue/describe/", tag_exists("queue", description="Jobs"), {"description": "Jobs"}
    ),
    "rename a tag": for_moderators("tags/queue/rename/", is_retagged, {"name": "slurm"}),
    "add a synonym": for_moderators("tags/queue/synonyms/", tag_exists("jobs"), {"name": "jobs"}),
    "remove a synonym": for_moderators("tags/hpc/separate/", tag_exists("hpc", synonym_of=None)),
    "merge tags": for_moderators(
        "tags/queue/merge/", tag_exists("queue", synonym_of__name="cluster"), {"into": "cluster"}
    ),
}

ORDER = {
    "flag": plain(
        MEMBERS,
        "posts/{answer.pk}/flag/",
        "posts/{answer.pk}/flags/",
        lambda s, user: s.answer.flags.filter(flagger=user).exists(),
        {"kind": "spam"},
    ),
    "dismiss flags": Action(
        MODERATORS,
        "moderation/flags/{own.pk}/",
        "posts/{own.pk}/flags/resolve/",
        lambda s, user: s.own.flags.get().outcome == "dismissed",
        {"outcome": "dismissed"},
    ),
    "hide from the queue": Action(
        MODERATORS,
        "moderation/flags/{own.pk}/",
        None,
        lambda s, user: fresh(s.own).deleted_at,
        {"outcome": "hidden"},
    ),
    "close": on_thread(MODERATORS, "close", "question", lambda s, user: fresh(s.question).closed_at),
    "reopen": on_thread(MODERATORS, "reopen", "closed", lambda s, user: not fresh(s.closed).closed_at),
    "lock": on_thread(MODERATORS, "lock", "question", lambda s, user: fresh(s.question).locked_at),
    "unlock": on_thread(MODERATORS, "unlock", "locked", lambda s, user: not fresh(s.locked).locked_at),
    "hide": Action(
        MODERATORS, "posts/{own.pk}/hide/", "posts/{own.pk}/hide/", lambda s, user: fresh(s.own).deleted_at
    ),
    "restore what was hidden": Action(
        MODERATORS,
        "posts/{hidden.pk}/unhide/",
        "posts/{hidden.pk}/restore/",
        lambda s, user: not fresh(s.hidden).deleted_at,
    ),
    "purge a secret": Action(
        STEERERS,
        "posts/{own.pk}/purge/",
        "posts/{own.pk}/purge/",
        lambda s, user: SECRET not in fresh(s.own).body,
        {"secret": SECRET},
    ),
    "purge earlier revisions": Action(
        STEERERS,
        "posts/{own.pk}/history/purge/",
        "posts/{own.pk}/revisions/purge/",
        lambda s, user: s.own.revisions.get(number=1).body == "[purged]",
    ),
    "suspend": for_moderators(
        "members/helper/suspend/",
        lambda s, user: fresh(s.helper).is_suspended,
        {"days": 7},
        page_fields={"term": 7},
    ),
    "suspend an admin": for_moderators(
        "members/keeper/suspend/",
        lambda s, user: User.objects.get(username="keeper").is_suspended,
        {"days": 7},
        page_fields={"term": 7},
        allowed=set(),
    ),
    "reinstate": for_moderators(
        "members/spammer/reinstate/", lambda s, user: not fresh(s.spammer).is_suspended
    ),
    "remove a spammer": for_moderators("members/helper/spam/", lambda s, user: fresh(s.answer).deleted_at),
    "undo that": for_moderators("members/spammer/spam/undo/", lambda s, user: not fresh(s.spam).deleted_at),
    "grant a role": for_moderators(
        "members/helper/role/",
        lambda s, user: fresh(s.helper).is_moderator,
        {"role": "moderator"},
        page_fields={"role": 20},
        allowed=ADMINS,
    ),
    "undo from the log": for_moderators(
        "log/{hiding.pk}/undo/", lambda s, user: not fresh(s.hidden).deleted_at
    ),
}

ONES_OWN = {
    "edit one's profile": plain(
        MEMBERS, "accounts/profile/", None, lambda s, user: fresh(user).about, {"about": "Hello"}
    ),
    "change one's address": plain(
        ACCOUNTS,
        "accounts/email/",
        None,
        lambda s, user: fresh(user).email == "new@example.org",
        {"email": "new@example.org", "password": texts.PASSWORD},
    ),
    "delete one's account": plain(
        ACCOUNTS,
        "accounts/data/delete/",
        None,
        lambda s, user: Event.objects.filter(kind="account_deleted", actor=user).exists(),
        {"posts": "keep", "password": texts.PASSWORD},
    ),
    "follow a thread": plain(
        ACCOUNTS,
        "questions/{question.pk}/-/follow/",
        "questions/{question.pk}/follow/",
        follows(question__title="Open"),
        {"follow": "yes"},
        given=lambda s, user: user.follows.all().delete(),
    ),
    "follow a tag": plain(
        ACCOUNTS, "tags/queue/-/follow/", "tags/queue/follow/", follows(tag__name="queue"), {"follow": "yes"}
    ),
    "leave a tag": plain(
        ACCOUNTS,
        "tags/queue/-/follow/",
        "DELETE tags/queue/follow/",
        lambda s, user: not follows(tag__name="queue")(s, user),
        {"follow": "no"},
        given=lambda s, user: user.follows.create(tag=Tag.objects.get(name="queue"), is_following=True),
    ),
    "leave a thread": plain(
        ACCOUNTS,
        "questions/{question.pk}/-/follow/",
        "DELETE questions/{question.pk}/follow/",
        lambda s, user: user.follows.filter(is_following=False).exists(),
        {"follow": "no"},
    ),
    "mark the inbox read": plain(
        ACCOUNTS,
        "inbox/read/",
        "notifications/read/",
        lambda s, user: not user.notifications.filter(read_at=None).exists(),
        given=notify,
    ),
    "stop mail": plain(
        ACCOUNTS,
        "accounts/notifications/",
        "notifications/preferences/",
        mail_is_off,
        {"kind": "answer", "email": False},
        page_fields={},
    ),
}

TOKEN = {"name": "New", "scopes": ["read"], "days": "30", "nonce": "0" * 32}
OWNER = {"author", "suspended"}

TOKENS = {
    "make a token": plain(
        MEMBERS, "accounts/tokens/", None, lambda s, user: user.tokens.filter(name="New"), TOKEN
    ),
    "revoke the author's token": plain(
        OWNER,
        "accounts/tokens/{token.pk}/revoke/",
        None,
        lambda s, user: not Token.objects.filter(pk=s.token.pk),
    ),
    "make a bot": plain(
        MEMBERS,
        "accounts/tokens/bots/-/new/",
        None,
        lambda s, user: user.bots.filter(username="new-bot"),
        {"username": "new-bot"},
    ),
    "make a bot's token": plain(
        {"author"},
        "accounts/tokens/bots/authors-bot/",
        None,
        lambda s, user: s.bot.tokens.filter(name="New"),
        TOKEN,
    ),
    "revoke a bot's token": plain(
        OWNER | ADMINS,
        "accounts/tokens/{bot_token.pk}/revoke/",
        None,
        lambda s, user: not s.bot.tokens.exists(),
    ),
    "edit a bot's profile": plain(
        {"author"},
        "accounts/tokens/bots/authors-bot/profile/",
        None,
        lambda s, user: fresh(s.bot).about,
        {"about": "Hello"},
    ),
    "delete a bot": plain(
        OWNER,
        "accounts/tokens/bots/authors-bot/delete/",
        None,
        lambda s, user: not fresh(s.bot).is_active,
        {"posts": "keep", "password": texts.PASSWORD},
    ),
}

WEBHOOKS = {
    "add a webhook": for_admins("", has_new_hook, HOOK, page="add/"),
    "change a webhook": for_admins(
        "{webhook.pk}/edit/", has_new_hook, HOOK, api="PATCH webhooks/{webhook.pk}/"
    ),
    "delete a webhook": for_admins(
        "{webhook.pk}/delete/",
        lambda s, user: not Webhook.objects.filter(pk=s.webhook.pk).exists(),
        api="DELETE webhooks/{webhook.pk}/",
    ),
    "pause a webhook": for_admins("{webhook.pk}/pause/", lambda s, user: fresh(s.webhook).state == "paused"),
    "resume a webhook": for_admins("{paused.pk}/resume/", lambda s, user: fresh(s.paused).state == "active"),
    "rotate a webhook's secret": for_admins(
        "{webhook.pk}/rotate/", lambda s, user: fresh(s.webhook).rotated_at
    ),
    "ping a webhook": for_admins("{paused.pk}/ping/", lambda s, user: s.paused.deliveries.exists()),
    "resend a delivery": for_admins(
        "deliveries/{delivery.pk}/resend/", lambda s, user: fresh(s.delivery).state == "pending"
    ),
}

JOINING = {
    "invite someone": plain(
        MODERATORS, "moderation/invitations/", None, lambda s, user: user.invitations.exists(), {"days": 7}
    ),
    "revoke an invitation": plain(
        MODERATORS,
        "moderation/invitations/{invitation.pk}/revoke/",
        None,
        lambda s, user: not Invitation.objects.exists(),
    ),
    "deactivate a member": Action(
        ADMINS, "moderation/members/helper/deactivate/", None, lambda s, user: not fresh(s.helper).is_active
    ),
    "reactivate a member": Action(
        ADMINS, "moderation/members/former/reactivate/", None, lambda s, user: fresh(s.former).is_active
    ),
}

ACTIONS = WRITING | TRIAGE | DUPLICATES | TAGS | ORDER | ONES_OWN | TOKENS | WEBHOOKS | JOINING
