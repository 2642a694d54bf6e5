from forum.models.events import Event
from forum.models.flags import Flag, SpamRemoval
from forum.models.invitations import Invitation
from forum.models.notifications import Errand, Follow, Notification, Preference
from forum.models.posts import Post, Revision, Vote
from forum.models.questions import Question
from forum.models.sources import Identity
from forum.models.tags import Tag, TagLink, TagMerge
from forum.models.tokens import Token
from forum.models.traffic import Bucket, Receipt
from forum.models.uploads import Upload
from forum.models.users import User, Visitor

__all__ = [
    "Bucket", "Errand", "Event", "Flag", "Follow", "Identity", "Invitation", "Notification", "Post",
    "Preference", "Question", "Receipt", "Revision", "SpamRemoval", "Tag", "TagLink", "TagMerge", "Token",
    "Upload", "User", "Visitor", "Vote",
]  # fmt: skip
