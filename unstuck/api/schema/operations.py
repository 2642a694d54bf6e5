"""What every route's description has, so that a view declares only its own input and output."""

from typing import Any

from drf_spectacular.drainage import warn
from drf_spectacular.openapi import AutoSchema
from drf_spectacular.utils import Direction
from rest_framework.serializers import Serializer

from unstuck.api.schema.failures import failures_of
from unstuck.api.schema.groups import group_of
from unstuck.api.schema.headers import IDEMPOTENCY_KEY, REPLAYED
from unstuck.api.schema.security import security_of

VERBS = {"GET": "get", "PUT": "set", "PATCH": "edit", "DELETE": "delete"}
SUCCESSES = {
    "200": "Done.",
    "201": "Created.",
    "202": "Accepted, and under way.",
    "204": "Done, with no body.",
}


class Operation(AutoSchema):
    def get_operation(self, *arguments: Any, **options: Any) -> dict[str, Any] | None:
        operation = super().get_operation(*arguments, **options)
        if operation is None:
            return None
        operation["operationId"] = self._name(operation)
        for status, reply in operation["responses"].items():
            reply["description"] = SUCCESSES.get(status, reply["description"])
        if self.method == "POST" and not getattr(self.view, "stores_nothing", False):
            operation.setdefault("parameters", []).append(IDEMPOTENCY_KEY)
            for reply in operation["responses"].values():
                reply.setdefault("headers", {})["Idempotent-Replayed"] = REPLAYED
        operation["responses"] |= failures_of(self.method, operation)
        return operation

    def get_auth(self) -> list[dict[str, Any]]:
        return security_of(self.view)

    def get_tags(self) -> list[str]:
        group = group_of(type(self.view).__module__)
        if group is None:
            warn(f"{self.path} is in no group.")
        return [group.name] if group else []

    def get_description(self) -> str:  # type: ignore[override]
        """Only a method's docstring is for the API's users. A class's is for maintainers."""
        return " ".join((getattr(self.view, self.method.lower()).__doc__ or "").split())

    def _map_basic_serializer(self, serializer: Serializer[Any], direction: Direction) -> dict[str, Any]:
        schema: dict[str, Any] = super()._map_basic_serializer(serializer, direction)  # type: ignore[no-untyped-call]
        schema.pop("description", None)
        return schema

    def get_serializer_name(self, serializer: Serializer[Any], direction: Direction) -> str:
        """QuestionOutput is a Question, and QuestionInput a QuestionRequest."""
        return type(serializer).__name__.removesuffix("Input").removesuffix("Output")

    def _name(self, operation: dict[str, Any]) -> str:
        """The path's words and a verb, unless it ends in one: questions_list, answers_accept."""
        words = [word.replace("-", "_") for word in self._tokenize_path() if word != "-"] or ["index"]
        if "201" in operation["responses"] and words[-1].endswith("s"):
            words.append("create")
        elif self.method == "GET" and any(
            each["name"] == "cursor" for each in operation.get("parameters", [])
        ):
            words.append("get" if self.path.endswith("}/") else "list")
        elif self.method in VERBS:
            words.append(VERBS[self.method])
        return "_".join(words)
