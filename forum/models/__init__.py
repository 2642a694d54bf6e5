from forum.models import flags, merges, notifications, uploads  # noqa: F401
from forum.models.events import Event
from forum.models.posts import Post, Revision, Vote
from forum.models.questions import Question
from forum.models.tags import Tag, TagLink
from forum.models.tokens import Token
from forum.models.users import User, Visitor

__all__ = ["Event", "Post", "Question", "Revision", "Tag", "TagLink", "Token", "User", "Visitor", "Vote"]
