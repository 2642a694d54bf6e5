"""Which images a post shows, and who can see them."""

import re

from django.db.models import Exists, OuterRef, QuerySet
from django.http import Http404

from forum.access import visible_posts
from forum.models import Post, Upload, Visitor
from forum.models.uploads import NAME
from forum.permissions import is_moderator

ADDRESS = re.compile(rf"/uploads/({NAME})")


def names_in(post: Post) -> set[str]:
    return set(ADDRESS.findall(post.body))


def visible_uploads(user: Visitor) -> QuerySet[Upload]:
    """An image is seen where a post that shows it is, and always by its uploader and by moderators."""
    present = Upload.objects.filter(removed_at=None)
    if is_moderator(user):
        return present
    shown = present.filter(Exists(visible_posts(user).filter(uploads=OuterRef("pk"))))
    return shown | present.filter(uploader=user) if user.is_authenticated else shown


def access_upload(user: Visitor, name: str) -> Upload:
    upload = visible_uploads(user).filter(name=name).first() if re.fullmatch(NAME, name) else None
    if upload is None:
        raise Http404("There is no such image.")
    return upload


def can_remove_upload(user: Visitor, upload: Upload) -> bool:
    """Its uploader can even while suspended, since it may show a secret."""
    return upload.uploader_id == user.pk or is_moderator(user)
