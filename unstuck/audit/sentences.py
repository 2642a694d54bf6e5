"""What each kind of event says after its actor's name. `entries` fills in the {blanks}."""

from collections.abc import Callable
from typing import Any

from django.template.defaultfilters import pluralize

from forum.models import Event

Kind = Event.Kind
Details = dict[str, Any]

VOTES = {1: "voted up {post}", -1: "voted down {post}", 0: "took back a vote on {post}"}
VERDICTS = {
    True: "found the cause {cause} right",
    False: "found the cause {cause} wrong",
    None: "took back a verdict on the cause {cause}",
}
FLAGS = {"spam": " as spam", "abuse": " as abuse", "secret": " as a leaked secret", "other": ""}


def _count(number: int, thing: str) -> str:
    return f"{number:,} {thing}{pluralize(number)}"


def _retagged(details: Details) -> str:
    changes = [f"{way} {{{way}}}" for way in ("added", "removed") if details[way]]
    others = ", in one step with other threads" if "batch" in details else ""
    return f"retagged {{thread}}{others}: {' and '.join(changes)}"


def _diagnosis_changed(details: Details) -> str:
    if details["hidden"]:
        return "hid the diagnosis of {thread}"
    if details["cause"]:
        return "set the cause of {thread} to {cause}"
    if details["dropped"]:
        return f"dropped {_count(len(details['dropped']), 'cause')} from the diagnosis of {{thread}}"
    return "left the diagnosis of {thread} to triage again"


def _purged(details: Details) -> str:
    if "revisions" in details:
        return f"purged {_count(details['revisions'], 'earlier revision')} of {{post}}"
    others = details["posts"] - 1
    return "purged a secret from {post}" + (f" and {_count(others, 'other post')}" if others else "")


SENTENCES: dict[str, str | Callable[[Details], str]] = {
    Kind.ASKED: "asked {thread}",
    Kind.ANSWERED: "answered {thread}",
    Kind.COMMENTED: "commented in {thread}",
    Kind.EDITED: "edited {post}",
    Kind.DELETED: "deleted {post}",
    Kind.HIDDEN: "hid {post}",
    Kind.RESTORED: "restored {post}",
    Kind.VOTED: lambda d: VOTES[d["value"]],
    Kind.ACCEPTED: "accepted {post}",
    Kind.UNACCEPTED: "took back the acceptance of {post}",
    Kind.TRIAGED: "analysed {post}",
    Kind.CORRECTED: "corrected what triage read in {thread}",
    Kind.JUDGED: lambda d: VERDICTS[d["is_right"]] + " for {thread}",
    Kind.MERGED: "merged {thread} into {into}",
    Kind.UNMERGED: "unmerged {thread} from {into}",
    Kind.DUPLICATE_SUGGESTED: "suggested that {thread} repeats {other}",
    Kind.DUPLICATE_REJECTED: "ruled that {thread} does not repeat {other}",
    Kind.DUPLICATE_REOPENED: "put {thread} and {other} back among possible duplicates",
    Kind.RETAGGED: _retagged,
    Kind.TAG_EDITED: "described the tag {tag}",
    Kind.TAG_RENAMED: "renamed the tag {tag} to {to}",
    Kind.TAGS_MERGED: lambda d: f"merged the tag {{tag}}, on {_count(d['threads'], 'thread')}, into {{to}}",
    Kind.SYNONYM_ADDED: "made {tag} a synonym of {to}",
    Kind.SYNONYM_REMOVED: lambda d: (
        f"{'unmerged' if d['undone'] else 'separated'} the tag {{tag}} from {{to}}"
    ),
    Kind.DIAGNOSIS_CHANGED: _diagnosis_changed,
    Kind.CAUSE_TAUGHT: "taught the cause {cause} from {post}",
    Kind.CAUSE_EDITED: "edited the cause {cause}, taught from {post}",
    Kind.CAUSE_RETIRED: lambda d: (
        f"{'retired' if d['retired'] else 'revived'} the cause {{cause}}, taught from {{post}}"
    ),
    Kind.FLAGGED: lambda d: "flagged {post}" + FLAGS[d["flag"]],
    Kind.FLAG_RESOLVED: lambda d: f"{{outcome}} {_count(d['count'], 'flag')} on {{post}}",
    Kind.CLOSED: "closed {thread}",
    Kind.REOPENED: "reopened {thread}",
    Kind.LOCKED: "locked {thread}",
    Kind.UNLOCKED: "unlocked {thread}",
    Kind.SUSPENDED: lambda d: f"suspended {{user}} for {_count(d['days'], 'day') if d['days'] else 'good'}",
    Kind.REINSTATED: "reinstated {user}",
    Kind.SPAM_REMOVED: lambda d: (
        f"removed {{user}} as a spammer, with {_count(d['posts'], 'post')} and {_count(d['votes'], 'vote')}"
    ),
    Kind.SPAM_RESTORED: lambda d: f"undid the removal of {{user}}, restoring {_count(d['posts'], 'post')}",
    Kind.SWEPT: "{change} {post}, with the rest of its author’s posts",
    Kind.PURGED: _purged,
    Kind.IMAGE_REMOVED: "removed an image that {user} had uploaded",
    Kind.ACCOUNT_DELETED: "deleted their account, and their posts were {posts}",
    Kind.INVITED: lambda d: f"{'mailed' if d['mailed'] else 'made'} invitation {{invitation}}",
    Kind.INVITATION_REVOKED: "revoked invitation {invitation}",
    Kind.INVITATION_ACCEPTED: lambda d: (
        f"joined with invitation {{invitation}}, from {'{user}' if 'user' in d else 'the operator'}"
    ),
    Kind.DEACTIVATED: "deactivated the account of {user}",
    Kind.REACTIVATED: "reactivated the account of {user}",
    Kind.EMAIL_VERIFIED: "vouched for the address of {user}",
    Kind.MFA_RESET: "removed the second factor of {user}",
    Kind.IMPORTED: lambda d: f"imported {_count(d['threads'], 'new thread')} and updated {{updated}}",
    Kind.ROLE_GRANTED: "gave {user} the role of {role}",
    Kind.TOKEN_ISSUED: "issued {user} a token that can {scopes}",
    Kind.BOT_CREATED: "made the bot {user}",
    Kind.WEBHOOK_CHANGED: lambda d: f"{d['change']} webhook {d['webhook']}",
    Kind.TOKENS_REVOKED: lambda d: f"revoked {_count(d['count'], 'token')} of {{user}}",
}


def sentence_for(event: Event) -> str:
    sentence = SENTENCES[event.kind]
    return sentence if isinstance(sentence, str) else sentence(event.details)
