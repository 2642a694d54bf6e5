"""The whole schema. The settings name `once_each` and `complete` as drf-spectacular's hooks."""

import threading
from functools import cache
from importlib.resources import files
from typing import Any

import yaml
from django.conf import settings
from drf_spectacular.generators import SchemaGenerator

from unstuck.api.schema.failures import FAILURE, failure_replies
from unstuck.api.schema.groups import GROUPS
from unstuck.api.schema.security import SCHEME

DESCRIPTION = """\
Routes take and give JSON. Send a token as `Authorization: Bearer TOKEN`.

A list takes `limit` and gives `results`, with the address of the following page in `next`. Every failure
has one shape. Replies may gain fields, so ignore those that you do not know.
"""

_generating = threading.Lock()  # drf-spectacular loads its extensions in a way that two threads break


def read_schema() -> dict[str, Any]:
    """Shared, so not to be changed."""
    with _generating:
        return _generate()


@cache
def _generate() -> dict[str, Any]:
    return dict(SchemaGenerator().get_schema(public=True))  # type: ignore[no-untyped-call]


def once_each(endpoints: list[tuple[Any, ...]]) -> list[tuple[Any, ...]]:
    """Each route is also served without its last slash."""
    return [endpoint for endpoint in endpoints if endpoint[0].endswith("/")]


def complete(result: dict[str, Any], **context: Any) -> dict[str, Any]:
    result["info"] = {"title": f"{settings.SITE_NAME} API", "version": "1", "description": DESCRIPTION}
    result["servers"] = [{"url": settings.SITE_URL}]
    result["tags"] = [{"name": group.name, "description": group.description} for group in GROUPS]
    result["components"]["schemas"]["Failure"] = FAILURE
    result["components"] |= {
        "responses": failure_replies(),
        "securitySchemes": {"token": SCHEME},
    }
    operations = {each["operationId"]: each for path in result["paths"].values() for each in path.values()}
    for name, example in read_examples().items():
        _add_example(operations[name], example)
    return result


def read_examples() -> dict[str, dict[str, Any]]:
    return dict(yaml.safe_load(files(__package__).joinpath("examples.yaml").read_text(encoding="utf-8")))


def _add_example(operation: dict[str, Any], example: dict[str, Any]) -> None:
    parameters = {each["name"]: each for each in operation.get("parameters", [])}
    for name, value in example.get("parameters", {}).items():
        parameters[name]["example"] = value
    if "request" in example:
        operation["requestBody"]["content"]["application/json"]["example"] = example["request"]
    if "reply" in example:
        success = operation["responses"][min(operation["responses"])]
        success["content"]["application/json"]["example"] = example["reply"]
