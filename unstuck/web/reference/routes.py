"""The schema's operations, in the terms that the reference shows."""

from dataclasses import dataclass
from functools import cache

from unstuck.api.schema.document import read_schema
from unstuck.api.schema.groups import Group
from unstuck.web.reference.fields import Field, Node, describe, fields_of
from unstuck.web.reference.samples import curl_command, json_block, shell_block

PLACES = {"query": "Query", "header": "Headers"}


@dataclass(frozen=True)
class Route:
    name: str
    method: str
    path: str
    summary: str
    description: str
    is_public: bool
    scopes: list[str]  # any one will do
    takes: dict[str, list[Field]]  # by where they go
    statuses: list[str]
    reply_types: list[str]
    reply_headers: list[Field]
    gives: list[Field]
    failures: list[str]
    call: str  # HTML, or empty with no example
    reply: str


@cache
def routes_in(group: Group) -> list[Route]:
    return [
        _route(method.upper(), path, operation)
        for path, operations in read_schema()["paths"].items()
        for method, operation in operations.items()
        if group.name in operation["tags"]
    ]


def _route(method: str, path: str, operation: Node) -> Route:
    parameters = operation.get("parameters", [])
    takes = {
        label: [_parameter(each) for each in parameters if each["in"] == place]
        for place, label in PLACES.items()
    }
    bodies = operation.get("requestBody", {}).get("content", {})
    for media_type, body in bodies.items():
        takes["Body" if media_type == "application/json" else f"Body, as {media_type}"] = fields_of(
            body["schema"]
        )

    statuses = sorted(status for status in operation["responses"] if status < "400")
    success = operation["responses"][statuses[0]]
    reply = success.get("content", {}).get("application/json", {})
    is_public = {} in operation["security"]
    call = ""
    if "example" in reply:
        sent = bodies.get("application/json", {}).get("example")
        call = shell_block(curl_command(method, path, parameters, sent, needs_token=not is_public))

    return Route(
        name=operation["operationId"],
        method=method,
        path=path.removeprefix("/api/v1/"),
        summary=operation["summary"],
        description=operation.get("description", ""),
        is_public=is_public,
        scopes=[scope for each in operation["security"] for scope in each.get("token", [])],
        takes={label: fields for label, fields in takes.items() if fields},
        statuses=statuses,
        reply_types=list(success.get("content", {})),
        reply_headers=[
            _parameter(each | {"name": name}) for name, each in success.get("headers", {}).items()
        ],
        gives=fields_of(reply.get("schema", {})),
        failures=[status for status in operation["responses"] if status not in statuses],
        call=call,
        reply=json_block(reply["example"]) if call else "",
    )


def _parameter(parameter: Node) -> Field:
    return describe(
        parameter["name"],
        parameter["schema"],
        is_required=parameter.get("required", False),
        description=parameter.get("description", ""),
    )
