"""A notification in words, the same in the inbox, the API and mail. Its thread's title follows it."""

from django.utils.text import Truncator

from forum.models import Notification, User

Kind = Notification.Kind
OTHER_TITLE_LENGTH = 60


def sender_of(notification: Notification) -> User | None:
    """A new question is its asker's doing, whoever tagged it. Who hid a post is for moderators to know."""
    if notification.kind == Kind.HIDDEN:
        return None
    return notification.post.author if notification.kind == Kind.TAGGED else notification.event.actor


def sentence_for(notification: Notification) -> str:
    post = notification.post
    other = notification.other and Truncator(notification.other.title).chars(OTHER_TITLE_LENGTH)
    who = sender_of(notification) or "Someone"
    asked_it = post.question.author_id == notification.user_id
    match notification.kind:
        case Kind.ANSWER:
            return f"{who} answered {'your' if asked_it else 'a'} question"
        case Kind.COMMENT:
            return f"{who} commented in {'your' if asked_it else 'a'} thread"
        case Kind.MENTION:
            return f"{who} mentioned you"
        case Kind.ACCEPTED:
            return f"{who} accepted {'your' if post.author_id == notification.user_id else 'an'} answer"
        case Kind.MERGE if other:
            return f"{who} merged your question into “{other}”"
        case Kind.MERGE:
            return f"{who} undid the merge of your question"
        case Kind.HIDDEN:
            reason = f" (“{post.deleted_reason}”)" if post.deleted_reason else ""
            return f"A moderator hid your {post.kind}{reason}"
        case Kind.SOLVED:
            return f"A thread like your “{other}” was solved"
        case _:
            return f"{who} asked a question with a tag that you follow"
