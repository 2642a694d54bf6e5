"""The one shape of a failure, and the statuses that a route can fail with."""

from typing import Any

from unstuck.api.errors import CODES, error_body
from unstuck.api.schema.headers import IDEMPOTENCY_KEY, RETRY_AFTER

MEANINGS = {
    400: "The input is wrong, or cannot apply as things stand. `fields` names any field at fault.",
    401: "The token is missing, unknown, expired or revoked.",
    403: "The token lacks the scope, or its owner may not do this.",
    404: "There is no such thing, or you may not see it.",
    406: "The route cannot answer in the format that was asked for.",
    410: "This `Idempotency-Key` was carried out, but its reply held text that has since been erased.",
    412: "It has changed since you read it. Read it again.",
    413: "The body is over 16 MB.",
    414: "The address is too long.",
    415: "The route does not take this `Content-Type`.",
    422: "This `Idempotency-Key` came before with another request.",
    429: "Too many requests. Wait for `Retry-After` seconds.",
    431: "The headers are too long.",
    500: "The forum failed. Its log says why.",
    503: "The forum cannot serve just now. Wait for `Retry-After` seconds.",
}

FAILURE = {
    "type": "object",
    "required": ["error"],
    "properties": {
        "error": {
            "type": "object",
            "required": ["code", "message", "fields"],
            "properties": {
                "code": {"type": "string", "enum": sorted(set(CODES.values()))},
                "message": {"type": "string", "description": "For a person to read."},
                "fields": {
                    "type": "object",
                    "description": "What is wrong with each field. Empty unless the input was at fault.",
                    "additionalProperties": {"type": "array", "items": {"type": "string"}},
                },
            },
        }
    },
}


def failures_of(method: str, operation: dict[str, Any]) -> dict[str, Any]:
    parameters = operation.get("parameters", [])
    statuses = {400, 401, 403, 406, 413, 414, 429, 431, 500, 503}
    if any(each["in"] == "path" for each in parameters):
        statuses.add(404)
    if method != "GET":
        statuses.add(415)
    if IDEMPOTENCY_KEY in parameters:
        statuses |= {410, 422}
    if any(each["name"] == "If-Match" for each in parameters):
        statuses.add(412)
    return {str(status): {"$ref": f"#/components/responses/{status}"} for status in sorted(statuses)}


def failure_replies() -> dict[str, Any]:
    replies: dict[str, Any] = {}
    for status, meaning in MEANINGS.items():
        body = {"schema": {"$ref": "#/components/schemas/Failure"}, "example": error_body(status, meaning)}
        replies[str(status)] = {"description": meaning, "content": {"application/json": body}}
    missing = error_body(400, "title: This field is required.", {"title": ["This field is required."]})
    replies["400"]["content"]["application/json"]["example"] = missing
    replies["429"]["headers"] = replies["503"]["headers"] = {"Retry-After": RETRY_AFTER}
    return replies
