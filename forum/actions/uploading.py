"""Adding images, keeping track of the posts that show them, and removing them."""

import secrets
from datetime import timedelta
from functools import partial
from typing import Any

from django.contrib.auth.models import AnonymousUser
from django.core.files.base import ContentFile
from django.core.files.storage import default_storage
from django.db import transaction
from django.db.models import Q, QuerySet
from django.utils import timezone

from forum.actions.ledger import lock_member, record
from forum.images import reencode
from forum.models import Event, Post, Upload, User
from forum.pace import UPLOADS, check_allowance
from forum.permissions import require, require_standing
from forum.uploads import can_remove_upload, names_in, visible_uploads

UNPOSTED_LIFE = timedelta(days=30)  # a draft lasts 14 days from its last change


def add_upload(*, uploader: User, content: bytes) -> Upload:
    """Locks the uploader. Encoding can take seconds, so the checks come before it as well as after."""
    _check_may_upload(uploader)
    image = reencode(content)
    with transaction.atomic():
        _check_may_upload(lock_member(uploader))
        upload = Upload.objects.create(
            name=f"{secrets.token_hex(16)}.{image.extension}",
            uploader=uploader,
            width=image.width,
            height=image.height,
            size=len(image.content),
        )
        default_storage.save(upload.name, ContentFile(image.content))
    return upload


@transaction.atomic
def remove_upload(*, actor: User, upload: Upload, reason: str = "") -> None:
    """Locks the upload. Its file is erased, so this cannot be undone."""
    upload = Upload.objects.select_for_update(no_key=True).get(pk=upload.pk)
    require(can_remove_upload(actor, upload), "Only its uploader or a moderator can remove an image.")
    if upload.removed_at:
        return  # a second click
    upload.removed_at = timezone.now()
    upload.save(update_fields=["removed_at"])
    post = upload.posts.order_by("pk").first()
    record(Event.Kind.IMAGE_REMOVED, actor=actor, post=post, reason=reason, user=upload.uploader_id)
    _erase_file_on_commit(upload)


def link_uploads(*, post: Post, **kwargs: Any) -> None:
    """Receives `post_changed`. Knowing the address of a hidden image is not enough to show it again."""
    names = names_in(post)
    if not names:
        post.uploads.clear()
        return
    may_show = (
        Q(uploader__in=post.revisions.values("editor"))
        | Q(pk__in=post.uploads.values("pk"))
        | Q(pk__in=visible_uploads(AnonymousUser()).filter(name__in=names).values("pk"))
    )
    uploads = Upload.objects.filter(may_show, name__in=names)
    uploads.filter(was_posted=False).update(was_posted=True)
    post.uploads.set(uploads)


def clear_unposted_uploads() -> None:
    erase_uploads(Upload.objects.filter(was_posted=False, created_at__lt=timezone.now() - UNPOSTED_LIFE))


@transaction.atomic
def erase_uploads(uploads: QuerySet[Upload]) -> None:
    """Locks them, so that one which is being posted this moment no longer matches."""
    for upload in uploads.select_for_update():
        _erase_file_on_commit(upload)
        upload.delete()


def _check_may_upload(uploader: User) -> None:
    require_standing(uploader)
    check_allowance(uploader, UPLOADS, Upload.objects.filter(uploader__in=uploader.household))


def _erase_file_on_commit(upload: Upload) -> None:
    transaction.on_commit(partial(default_storage.delete, upload.name))
