"""Chooses what to ask of a filled forum, and keeps the part of each reply that must never change."""

import re

from django.contrib.sessions.models import Session
from django.test import Client
from django.urls import reverse

from forum.actions.inviting import make_invitation
from forum.actions.tokens import issue_token
from forum.inbox.letters import write_letter
from forum.models import Flag, Invitation, Notification, Post, Question, Revision, Tag, Upload, User
from tests.releases.filling import NEVER, PASSWORD, SECOND_FACTOR, empty_tables, fill
from triage.models import TaughtCause
from unstuck.webhooks.models import Webhook

READERS = {"asker": ["read", "write"], "helper": ["read"], "admin": ["read", "write", "moderate"]}
OWN = ["me/", "notifications/", "notifications/preferences/", "following/questions/", "following/tags/"]
LISTS = ["questions/", "tags/", "changes/?limit=100", "flags/", "members/", "log/?limit=100", "webhooks/"]
LISTS += ["taught-causes/", "duplicates/merged/", "duplicates/rejected/"]
PAGES = ["questions/", "tags/", "inbox/", "inbox/following/", "accounts/tokens/"]
PAGES += ["feeds/questions/", "search/?q=classifier"]
MODERATION = ["flags/", "members/", "log/", "causes/", "tags/", "duplicates/merged/", "duplicates/rejected/"]
# These follow the date or the engine, so they need only open.
LOOSE = ["", "healthz", "sitemap.xml", "causes/", "moderation/dashboard/", "moderation/duplicates/"]
LOOSE += ["moderation/invitations/"]
LOOSE += ["moderation/webhooks/", "api/v1/dashboard/", "api/v1/duplicates/", "api/v1/search/?q=classifier"]
LOOSE_FIELDS = re.compile(r".*_html|similar|causes|missing|fingerprint|next|previous|cursor|last_used_at")


def fill_and_plan():
    fill()
    return {"plan": _plan(), "empty": sorted(empty_tables())}


def _plan():
    """Makes the tokens, sessions and links that the requests need, so it comes before the backup."""
    readers = {name: _credentials(User.objects.get(username=name)) for name in READERS}
    Session.objects.update(expire_date=NEVER)
    requests = [{"as": name, "path": f"/api/v1/{path}"} for name in ("asker", "helper") for path in OWN]
    requests += [{"as": "admin", "path": f"/api/v1/{path}"} for path in _api_paths()]
    requests += [{"as": "admin", "path": f"/{path}", "loose": True} for path in LOOSE]
    requests += [{"as": None, "path": path, "loose": True} for path in _links()]
    phrases = [
        *Question.objects.values_list("title", flat=True),
        *Tag.objects.values_list("description", flat=True),
        *Flag.objects.values_list("note", flat=True),
        *TaughtCause.objects.values_list("title", flat=True),
        *User.objects.values_list("about", flat=True),
    ]
    pages = [("helper", f"/{path}") for path in PAGES] + [
        ("admin", f"/moderation/{each}") for each in MODERATION
    ]
    pages += [(None, reverse("profile", args=[name])) for name in READERS]
    requests += [{"as": name, "path": path, "phrases": phrases} for name, path in pages]
    for reader in (None, "admin"):
        requests += [{"as": reader, **request} for request in _thread_requests()]
        requests += [
            {"as": reader, "path": each.get_absolute_url()} for each in Upload.objects.order_by("pk")
        ]
    writable = Question.objects.exclude(accepted_answer=None).earliest("pk")
    answer = {"path": f"/api/v1/questions/{writable.pk}/answers/", "data": {"body": "Written years later."}}
    sign_in = {"path": "/accounts/login/", "data": {"login": "asker", "password": PASSWORD}}
    requests += [{"as": "asker", "loose": True, **answer}, {"as": None, "loose": True, **sign_in}]
    return {"readers": readers, "second_factors": {"moderator": SECOND_FACTOR}, "requests": requests}


def is_sound(request, reply):
    """Some of what is asked for is hidden or erased, and has to stay so."""
    return reply["status"] < 400 or (reply["status"] in (403, 404) and not request.get("loose"))


def expectation(request, reply):
    kept = {name: request[name] for name in ("as", "path", "data") if name in request}
    kept["status"] = reply["status"]
    if request.get("loose") or reply["status"] != 200:
        return kept
    if "json" in reply:
        return kept | {"json": _lasting(reply["json"])}
    if "sha256" in reply:
        return kept | {"sha256": reply["sha256"]}
    return kept | {"shows": sorted({each for each in request["phrases"] if each and each in reply["text"]})}


def _lasting(value):
    if isinstance(value, dict):
        return {key: _lasting(each) for key, each in value.items() if not LOOSE_FIELDS.fullmatch(key)}
    return [_lasting(each) for each in value] if isinstance(value, list) else value


def _credentials(member):
    browser = Client()
    browser.force_login(member)
    token = issue_token(owner=member, scopes=READERS[member.username])
    return {"token": token, "cookies": {name: cookie.value for name, cookie in browser.cookies.items()}}


def _links():
    """Such as lie in people's mail."""
    _, key = make_invitation(actor=None)
    Invitation.objects.update(expires_at=NEVER)
    letter = write_letter(Notification.objects.filter(kind="answer").earliest("pk"))
    unsubscribe = re.search(r"/unsubscribe/[^>]+", letter.extra_headers["List-Unsubscribe"])[0]
    return [reverse("invitation", args=[key]), unsubscribe]


def _api_paths():
    yield from LISTS
    for question in Question.objects.order_by("pk"):
        for part in ("revisions/", "triage/", "tags/", "verdicts/", "triage/ruling/"):
            yield f"questions/{question.pk}/{part}"
    for post in Post.objects.exclude(kind=Post.Kind.QUESTION).order_by("pk"):
        yield f"{post.kind}s/{post.pk}/revisions/"
    yield from (f"tags/{tag.name}/" for tag in Tag.objects.order_by("pk"))
    yield from (f"webhooks/{webhook.pk}/deliveries/" for webhook in Webhook.objects.order_by("pk"))


def _thread_requests():
    for question in Question.objects.order_by("pk"):
        revisions = Revision.objects.filter(post__question__in=[question, *question.duplicates.all()])
        phrases = [line for each in revisions for line in (each.title, *each.body.splitlines())]
        yield {"path": f"/api/v1/questions/{question.pk}/"}
        yield {"path": question.get_absolute_url(), "phrases": phrases}
        yield {"path": reverse("history", args=[question.opening.pk]), "phrases": phrases}
