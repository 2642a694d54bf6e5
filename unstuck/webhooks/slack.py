"""A payload as a message for Slack's incoming webhooks, and the chats that imitate them."""

from html import escape

from django.conf import settings
from django.utils.text import Truncator

from forum.models import Flag
from unstuck.webhooks.models import PING, Topic
from unstuck.webhooks.payloads import Json

LONGEST_QUOTE = 300
ZERO_WIDTH_SPACE = "\u200b"


def as_message(payload: Json) -> Json:
    text = "\n".join(_lines(payload["type"], payload["data"]))
    return {"text": text, "unfurl_links": False, "unfurl_media": False}


def quoted(text: str) -> str:
    """As one line of code: no escape stops `*`, `_` or Mattermost's `[label](address)` anywhere else.

    Slack reads `<!channel>` and `<address|label>` even there, and other chats read a bare `@channel`.
    """
    line = "".join(filter(str.isprintable, " ".join(text.split())))
    line = Truncator(line).chars(LONGEST_QUOTE).replace("`", "'").replace("@", f"@{ZERO_WIDTH_SPACE}")
    return f"`{escape(line, quote=False) or ' '}`"


def _lines(topic: str, data: Json) -> list[str]:
    if topic == PING:
        return [f"A test from {quoted(settings.SITE_NAME)}: this webhook works."]
    question = data["question"]
    link, title = _link(question, f"question {question['id']}"), quoted(question["title"])
    match topic:
        case Topic.ASKED:
            tags = f", tagged {' '.join(map(quoted, question['tags']))}" if question["tags"] else ""
            return [f"{_author(question)} asked {link}{tags}", title]
        case Topic.TRIAGED:
            return [f"Triage has read {link}", title, *_findings(data["triage"])]
        case Topic.ANSWERED:
            return [f"{_author(data['answer'])} wrote {_link(data['answer'], 'an answer')} to {link}", title]
        case Topic.SOLVED:
            return [f"{_link(data['answer'], 'An answer')} by {_author(data['answer'])} solved {link}", title]
        case Topic.MERGED:
            into = data["into"]
            target = _link(into, f"question {into['id']}")
            return [f"A moderator merged {link} into {target}", f"{title} → {quoted(into['title'])}"]
        case _:
            post, reason = data["post"], Flag.Kind(data["flag"]["kind"]).label.lower()
            return [f"A member flagged {_link(post, 'this ' + post['kind'])}: {reason}", title]


def _findings(triage: Json) -> list[str]:
    error = [f"Error: {quoted(triage['error_line'])}"] if triage["error_line"] else []
    if not triage["causes"]:
        return [*error, "No known cause fits, so it needs a person."]
    cause = triage["causes"][0]
    return [*error, f"Likely cause, with {cause['confidence']} confidence: {quoted(cause['title'])}"]


def _link(subject: Json, label: str) -> str:
    return f"<{subject['url']}|{label}>"


def _author(written: Json) -> str:
    return quoted(written["author"]) if written["author"] else "someone"
