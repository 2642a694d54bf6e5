"""The tables of a person's download. Other people's threads, posts and accounts appear only as ids."""

from typing import Any

from allauth.account.models import EmailAddress
from allauth.mfa.models import Authenticator
from allauth.socialaccount.models import SocialAccount
from django.db.models import F, QuerySet

from forum.audit import done_to
from forum.models import Event, Post, Revision, Token, User
from triage.models import Correction, TaughtCause, Verdict

Rows = QuerySet[Any, Any]


def profile_of(user: User) -> dict[str, Any]:
    names = ("username", "display_name", "email", "about", "date_joined", "last_login")
    profile = {name: getattr(user, name) for name in (*names, "suspended_until", "suspension_reason")}
    return {"id": user.pk, **profile, "role": User.Role(user.role).name.lower()}


def tables_of(user: User) -> dict[str, Rows]:
    """Each by the name of its file."""
    return _writing(user) | _judging(user) | _hearing(user) | _account(user) | _signing_in(user)


def _writing(user: User) -> dict[str, Rows]:
    history = Revision.objects.filter(post__author=user)
    edits = Revision.objects.filter(editor=user).exclude(post__author=user)
    return {
        "questions": user.questions.values("id", "title", "created_at", "accepted_answer", "merged_into"),
        "posts": Post.objects.filter(author=user).values(
            *("id", "kind", "question", "parent", "body", "score"),
            *("created_at", "edited_at", "deleted_at", "deleted_reason"),
        ),
        "revisions": history.values(
            "post", "number", "editor", "created_at", "title", "body", "summary", "tags_added", "tags_removed"
        ),
        "edits_of_other_posts": edits.values("post", "number", "created_at", "summary"),
        "corrections": Correction.objects.filter(question__author=user).values("question", "facts", "error"),
        "images": user.uploads.values("name", "width", "height", "size", "created_at", "removed_at"),
        "taught_causes": TaughtCause.objects.filter(teacher=user).values(
            "id", "title", "explanation", "fix", "phrase", "created_at"
        ),
    }


def _judging(user: User) -> dict[str, Rows]:
    return {
        "votes": user.votes.values("post", "value", "created_at"),
        "verdicts": Verdict.objects.filter(voter=user).values("question", "cause", "is_right"),
        "flags": user.flags.values("post", "kind", "note", "created_at", "outcome"),
        "duplicate_suggestions": user.duplicate_suggestions.values("question", "other", "note", "created_at"),
    }


def _hearing(user: User) -> dict[str, Rows]:
    return {
        "follows": user.follows.values("question", "is_following", "since", tag_name=F("tag__name")),
        "preferences": user.preferences.values("kind", "inbox", "email"),
        "notifications": user.notifications.values(
            "kind", "post", "read_at", created_at=F("event__created_at")
        ),
    }


def _account(user: User) -> dict[str, Rows]:
    return {
        "bots": user.bots.values("id", "username", "kind", "display_name", "about", "date_joined"),
        "tokens": Token.objects.filter(owner__in=user.household).values(
            "owner", "name", "prefix", "scopes", "created_at", "expires_at", "last_used_at"
        ),
        "activity": Event.objects.filter(actor=user).values(
            "kind", "question", "post", "reason", "created_at"
        ),
        "account_history": done_to(user).values("kind", "created_at"),
        "spam_removals": user.spam_removals.values("created_at", "undone_at", "votes"),
    }


def _signing_in(user: User) -> dict[str, Rows]:
    """No secret is among these, since a download may be left lying about."""
    return {
        "email_addresses": EmailAddress.objects.filter(user=user).values("email", "verified", "primary"),
        "connections": SocialAccount.objects.filter(user=user).values(
            "provider", "uid", "date_joined", "last_login", profile=F("extra_data")
        ),
        "second_factors": Authenticator.objects.filter(user=user).values(
            "type", "created_at", "last_used_at"
        ),
        "invitations": user.invitations.values("email", "note", "created_at", "expires_at"),
    }
