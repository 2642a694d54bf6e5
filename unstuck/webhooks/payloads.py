"""What a delivery says. It is made when it is sent, from what a visitor could see at that moment."""

from typing import Any

from django.contrib.auth.models import AnonymousUser
from django.http import Http404

from forum.access import access_post, access_question
from forum.bylines import byline
from forum.models import Event, Post, Question
from forum.tags import tags_of
from triage.models import Report
from unstuck.web.feeds.excerpts import absolute, excerpt
from unstuck.webhooks.models import Delivery, Topic
from unstuck.webhooks.routing import answer_lent_by, is_first_triage

EXCERPT_LENGTH = 500
ANYONE = AnonymousUser()

Json = dict[str, Any]


def payload_of(delivery: Delivery) -> Json | None:
    """None if its post is out of sight, or what it tells of has been undone."""
    event = delivery.event
    try:
        data = _data(delivery.topic, event) if event else {"webhook": delivery.webhook_id}
    except Http404:
        return None
    return data and {"type": delivery.topic, "timestamp": (event or delivery).created_at, "data": data}


def _data(topic: str, event: Event) -> Json | None:
    assert event.post_id, "only the events of a post are delivered"
    post = access_post(ANYONE, event.post_id)
    data = {"question": _question(post.question)}
    match topic:
        case Topic.ASKED:
            data["question"]["excerpt"] = excerpt(post, EXCERPT_LENGTH)
        case Topic.TRIAGED:
            data["triage"] = _triage(post) | {"first": is_first_triage(event)}
        case Topic.ANSWERED:
            data["answer"] = _answer(post)
        case Topic.SOLVED:
            return _solution(event, post)
        case Topic.MERGED:
            if post.question.merged_into_id != event.details["into"]:
                return None
            data["into"] = _question(access_question(ANYONE, event.details["into"]))
        case Topic.FLAGGED:
            # Not its text, which may be the abuse or the secret; nor the flagger, whom only moderators see.
            data |= {"post": _post(post) | {"kind": post.kind}, "flag": {"kind": event.details["flag"]}}
    return data


def _solution(event: Event, post: Post) -> Json | None:
    """The post is the answer that was accepted, or opens the duplicate that brought one."""
    if event.kind == Event.Kind.MERGED:
        question_id, answer_id = post.question.thread_id, answer_lent_by(post.question)
    else:
        question_id, answer_id = event.details["on"], post.pk
    solved = access_question(ANYONE, question_id)
    if answer_id is None or solved.accepted_answer_id != answer_id:
        return None
    return {"question": _question(solved), "answer": _answer(access_post(ANYONE, answer_id))}


def _question(question: Question) -> Json:
    return {
        "id": question.pk,
        "url": absolute(question.get_absolute_url()),
        "title": question.title,
        "author": byline(question.author, reader=ANYONE),
        "tags": tags_of(question),
        "solved": question.solved,
    }


def _post(post: Post) -> Json:
    return {
        "id": post.pk,
        "url": absolute(post.get_absolute_url()),
        "author": byline(post.author, reader=ANYONE),
    }


def _answer(post: Post) -> Json:
    return _post(post) | {"excerpt": excerpt(post, EXCERPT_LENGTH)}


def _triage(opening: Post) -> Json:
    report = Report.objects.get(post=opening)
    causes = report.data.get("causes", [])
    return {
        "error_line": report.error_line,
        "fingerprint": report.fingerprint or None,
        "frameworks": report.data.get("frameworks", []),
        "causes": [{name: cause[name] for name in ("id", "title", "confidence")} for cause in causes],
    }
