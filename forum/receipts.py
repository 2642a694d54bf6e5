"""Carrying out a request once for each idempotency key, and remembering its reply.

The key and the request are kept only as keyed hashes. The reply may hold a secret, so it is sealed with
the idempotency key and the forum's own, neither of which the database has.
"""

import json
from base64 import urlsafe_b64encode
from collections.abc import Callable, Iterator
from datetime import timedelta
from typing import Any

from cryptography.fernet import Fernet
from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone
from django.utils.crypto import salted_hmac

from forum.models import Event, Post, Receipt, User

LIFETIME = timedelta(hours=24)


class KeyReused(Exception):
    """The key came before with another request."""


class ReplyErased(Exception):
    """The request was carried out, and its reply held text that has since been erased."""


@transaction.atomic
def once(*, owner: User, key: str, request: str, act: Callable[[], Any]) -> tuple[Any, bool]:
    """Returns the reply of `act`, in JSON's own types, and whether it is a replay. A failure leaves nothing.

    The receipt is inserted first, so a twin request waits on its unique index until this one has ended.
    """
    names = {"owner": owner, "key_digest": _digest("key", key).hex()}
    request_digest = _digest("request", request).hex()
    seal = Fernet(urlsafe_b64encode(_digest("reply", f"{owner.pk} {key}")))
    _expired().filter(**names).delete()
    receipt, is_new = Receipt.objects.get_or_create(**names, defaults={"request_digest": request_digest})
    if is_new:
        reply = act()
        receipt.sealed_reply = seal.encrypt(json.dumps(reply).encode())
        receipt.numbers = sorted(set(_numbers_in(reply)))
        receipt.save(update_fields=["sealed_reply", "numbers"])
        return reply, False
    if receipt.request_digest != request_digest:
        raise KeyReused
    if receipt.sealed_reply is None:
        raise ReplyErased
    return json.loads(seal.decrypt(bytes(receipt.sealed_reply))), True


def on_post_purged(post: Post, **_: object) -> None:
    _erase_replies_naming([post.pk, post.question_id])


def on_event_recorded(event: Event, **_: object) -> None:
    if event.kind == Event.Kind.ACCOUNT_DELETED:
        Receipt.objects.filter(owner=event.actor_id).delete()
        posts = Post.objects.filter(author=event.actor_id).values_list("pk", "question")
        _erase_replies_naming([number for numbers in posts for number in numbers])


def clear_expired_receipts() -> None:
    _expired().delete()


def _expired() -> QuerySet[Receipt]:
    return Receipt.objects.filter(created_at__lt=timezone.now() - LIFETIME)


def _erase_replies_naming(ids: list[int]) -> None:
    """The receipts stay, so that a late retry still posts nothing."""
    Receipt.objects.filter(numbers__overlap=ids).update(sealed_reply=None, numbers=[])


def _numbers_in(value: Any) -> Iterator[int]:
    if isinstance(value, dict | list):
        for each in value.values() if isinstance(value, dict) else value:
            yield from _numbers_in(each)
    elif type(value) is int:
        yield value


def _digest(purpose: str, text: str) -> bytes:
    return salted_hmac(f"receipt {purpose}", text, algorithm="sha256").digest()
