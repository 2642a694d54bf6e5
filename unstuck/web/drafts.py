"""Keeps what a visitor wrote while they sign in. `static/js/drafts.js` keeps it across reloads."""

import hashlib
import json
from dataclasses import dataclass, field

from django.forms import Form
from django.http import HttpRequest, HttpResponse

from forum.actions.purging import DRAFTS
from pastes.secrets import redact
from unstuck.web.requests import warn_of_secrets

MOST_KEPT = 5
POSTED_COOKIE = "posted"


@dataclass(frozen=True)
class Draft:
    key: str  # names the form: "ask", "answer-12"
    fields: dict[str, str] = field(default_factory=dict)  # what the server fills it with

    @property
    def stamp(self) -> str:
        """Text from the server beats the browser's copy, unless that copy started from the very same text."""
        if not self.fields:
            return ""
        return hashlib.sha256(json.dumps(self.fields, sort_keys=True).encode()).hexdigest()


def as_sent(key: str, form: Form) -> Draft:
    return Draft(key, {name: str(form[name].data or "") for name in form.fields})


def keep(request: HttpRequest, draft: Draft) -> None:
    redacted = {name: redact(text) for name, text in draft.fields.items()}
    warn_of_secrets(request, (kind for each in redacted.values() for kind in each.kinds))
    others = [pair for pair in request.session.get(DRAFTS, []) if pair[0] != draft.key]
    newest = [draft.key, {name: each.text for name, each in redacted.items()}]
    request.session[DRAFTS] = [*others, newest][-MOST_KEPT:]


def take(request: HttpRequest, key: str) -> Draft:
    """Once its writer has signed in, a draft is handed back to their browser and not kept any longer."""
    kept = dict(request.session.get(DRAFTS, []))
    draft = Draft(key, kept.pop(key, {}))
    if draft.fields and request.user.is_authenticated:
        request.session[DRAFTS] = list(kept.items())
    return draft


def discard(request: HttpRequest, response: HttpResponse, key: str) -> None:
    """Only now that the post is saved is the browser told to drop its own copy."""
    take(request, key)
    response.set_cookie(POSTED_COOKIE, key, max_age=60, samesite="Lax")
