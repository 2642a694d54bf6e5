"""A thread as schema.org's QAPage. It repeats text that the page has, so it takes only the best of it."""

from typing import Any

from forum.models import Post, User
from forum.threads import Entry, Thread
from unstuck.web.feeds.excerpts import absolute, excerpt

ANSWERS = 4
BEST_LENGTH = 2_000  # of the question and of its first answer
OTHER_LENGTH = 500

Thing = dict[str, Any]


def qa_page(thread: Thread) -> Thing:
    question = thread.question
    url = absolute(question.get_absolute_url())
    answers = [entry for entry in thread.answers if _is_public(entry.post)]
    entity: Thing = {
        "@type": "Question",
        "name": question.title,
        "answerCount": thread.public_answer_count,
        **_described(thread.opening, url, BEST_LENGTH),
    }
    for place, entry in enumerate(answers[:ANSWERS]):
        answer = _answer(entry, url, OTHER_LENGTH if place else BEST_LENGTH)
        if entry.accepted and not place:
            entity["acceptedAnswer"] = answer
        else:
            entity.setdefault("suggestedAnswer", []).append(answer)
    return {"@context": "https://schema.org", "@type": "QAPage", "mainEntity": entity}


def _is_public(answer: Post) -> bool:
    """Its author and moderators are shown more than the thread holds for others."""
    return answer.deleted_at is None and answer.question.deleted_at is None


def _answer(entry: Entry, thread_url: str, length: int) -> Thing:
    return {"@type": "Answer", **_described(entry, f"{thread_url}#post-{entry.post.pk}", length)}


def _described(entry: Entry, url: str, length: int) -> Thing:
    post = entry.post
    properties = {
        "text": excerpt(post, length) or "See the page.",  # it may hold only an image, and text is required
        "url": url,
        "upvoteCount": entry.score,
        "author": post.author and _person(post.author),
        "datePublished": post.created_at and post.created_at.isoformat(timespec="seconds"),
        "dateModified": post.edited_at and post.edited_at.isoformat(timespec="seconds"),
    }
    return {name: value for name, value in properties.items() if value is not None}


def _person(author: User) -> Thing | None:
    if author.kind == User.Kind.DELETED:
        return None
    return {"@type": "Person", "name": str(author), "url": absolute(author.get_absolute_url())}
