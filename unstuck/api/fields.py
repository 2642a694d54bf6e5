"""Fields that many serializers have."""

from typing import Any, Protocol

from django.core.exceptions import ValidationError
from django.db.models import BigIntegerField
from django.http import Http404
from drf_spectacular.utils import extend_schema_field
from rest_framework import serializers

from forum.access import access_member, visible_questions
from forum.bylines import byline
from forum.models import Question, User, Visitor
from pastes.secrets import make_storable


class Text(serializers.CharField):
    """Keeps whitespace, and mends the NULs and lone surrogates that logs hold instead of refusing them."""

    def to_internal_value(self, data: Any) -> str:
        if not isinstance(data, str):
            self.fail("invalid")
        return make_storable(data)


class HasPage(Protocol):
    def get_absolute_url(self) -> str: ...


@extend_schema_field(serializers.URLField())
class Link(serializers.Field[HasPage, Any, str, Any]):
    """The whole address of the page of a question, post, tag or member."""

    def to_representation(self, value: HasPage) -> str:
        return str(self.context["request"].build_absolute_uri(value.get_absolute_url()))


class Id(serializers.IntegerField):
    """An id that a client gives. PostgreSQL fails on a number that no column could hold."""

    def __init__(self, **options: Any) -> None:
        super().__init__(min_value=1, max_value=BigIntegerField.MAX_BIGINT, **options)


@extend_schema_field(str)
class Username(serializers.Field[User, str, str, Any]):
    """A member to filter by, or None."""

    def __init__(self, **options: Any) -> None:
        super().__init__(default=None, **options)

    def to_internal_value(self, data: str) -> User:
        try:
            return access_member(self.context["request"].user, data)
        except Http404 as error:
            raise serializers.ValidationError(str(error)) from None


class Byline(serializers.CharField):
    """The username of the account at `source`."""

    def __init__(self, **options: Any) -> None:
        super().__init__(
            allow_null=True, help_text="A username, or null for none or a deleted one.", **options
        )

    def get_attribute(self, instance: Any) -> str | None:
        account: Any = super().get_attribute(instance)
        return byline(account, reader=self.context["request"].user)


class IsBot(serializers.BooleanField):
    """Of the account at `source`. False where an import names none."""

    def get_attribute(self, instance: Any) -> bool:
        account = super().get_attribute(instance)
        return isinstance(account, User) and account.is_bot


def given_questions(user: Visitor, question_ids: list[int]) -> list[Question]:
    """For ids in a request's fields. A missing one is wrong input: a 404 would blame the address."""
    found = visible_questions(user).in_bulk(question_ids)
    for question_id in question_ids:
        if question_id not in found:
            raise ValidationError(f"There is no question {question_id}.")
    return [found[question_id] for question_id in question_ids]
