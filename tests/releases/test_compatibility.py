"""The check of schemas finds each kind of break, and lets each kind of growth pass."""

import json
from functools import reduce
from operator import getitem

import pytest

from tests.releases.compatibility import breaks, without_prose


def as_json(name):
    return {"content": {"application/json": {"schema": {"$ref": f"#/components/schemas/{name}"}}}}


OPERATION = {
    "operationId": "ask",
    "security": [{"token": ["write"]}, {}],
    "parameters": [
        {"in": "query", "name": "limit", "schema": {"type": "integer", "maximum": 50, "default": 9}}
    ],
    "requestBody": as_json("In"),
    "responses": {
        "201": as_json("Out") | {"headers": {"ETag": {}}},
        "400": {"$ref": "#/components/responses/No"},
    },
}
SCHEMAS = {
    "In": {
        "type": "object",
        "required": ["title"],
        "properties": {
            "title": {"type": "string", "minLength": 2, "description": "Short."},
            "kind": {"allOf": [{"$ref": "#/components/schemas/Kind"}]},
            "tags": {"type": ["array", "null"], "items": {"type": "string"}},
        },
    },
    "Out": {
        "type": "object",
        "required": ["id"],
        "properties": {
            "id": {"type": "integer"},
            "state": {"type": "string", "enum": ["open", "done"]},
            "at": {"type": ["string", "null"], "format": "date-time"},
            "counts": {"type": "object", "additionalProperties": {"type": "number"}},
            "replies": {"type": "array", "items": {"$ref": "#/components/schemas/Out"}},
            "error": {"oneOf": [{"$ref": "#/components/schemas/Error"}, {"type": "null"}]},
        },
    },
    "Kind": {"type": "string", "enum": ["a", "b"]},
    "Error": {"type": "object", "properties": {"message": {"type": "string"}}},
}
OLD = {
    "openapi": "3.1.0",
    "paths": {"/q/": {"post": OPERATION}},
    "components": {"schemas": SCHEMAS, "responses": {"No": as_json("Error")}},
}
GONE = object()


def changed(place, value):
    new = json.loads(json.dumps(OLD))
    start = new["components"]["schemas"] | new["paths"]["/q/"] | new
    *way, last = [int(step) if step == "0" else step for step in place.split()]
    holder = reduce(getitem, way, start)
    if value is GONE:
        del holder[last]
    else:
        holder[last] = value
    return new


@pytest.mark.parametrize(
    ("place", "value", "expected"),
    [
        ("paths /q/", GONE, "is gone"),
        ("paths /q/ post", GONE, "is gone"),
        ("post operationId", "create", "has another operationId"),
        ("post security", [{"token": ["write"]}], "needs more authority"),
        ("post parameters 0", GONE, "parameters.query.limit is gone"),
        ("post parameters 0 in", "header", "parameters.query.limit is gone"),
        ("post parameters 0 required", True, "parameters.query.limit is now required"),
        ("post parameters 0 schema maximum", 49, "parameters.query.limit has a tighter maximum"),
        ("post parameters 0 schema minimum", 1, "parameters.query.limit has a tighter minimum"),
        ("post parameters 0 schema default", 10, "parameters.query.limit has another default"),
        ("post requestBody required", True, "needs a body"),
        ("post requestBody", GONE, "body as application/json is gone"),
        ("post responses 201", GONE, "reply 201 is gone"),
        ("post responses 201 headers", GONE, "reply 201 header ETag is gone"),
        ("In required", ["title", "kind"], "body.kind is now required"),
        ("In properties tags", GONE, "body.tags is gone"),
        ("In properties tags type", "array", "body.tags no longer takes null"),
        ("In properties tags items type", "integer", "body.tags[] no longer takes string"),
        ("In properties title minLength", 3, "body.title has a tighter minLength"),
        ("In properties title pattern", "^a", "body.title has another pattern"),
        ("In properties title enum", ["a"], "body.title takes fewer values"),
        ("Kind enum", ["a"], "body.kind takes fewer values"),
        ("Out properties id", GONE, "reply 201.id is gone"),
        ("Out required", [], "reply 201.id may now be absent"),
        ("Out properties id type", "number", "reply 201.id may now be number"),
        ("Out properties id type", ["integer", "null"], "reply 201.id may now be null"),
        ("Out properties state enum", ["open", "solved"], "reply 201.state has lost values"),
        ("Out properties at format", "date", "reply 201.at has another format"),
        ("Out properties counts additionalProperties type", "string", "reply 201.counts[] may now be string"),
        ("Error properties message", GONE, "reply 201.error.message is gone"),
        ("Error properties message", GONE, "reply 400.message is gone"),
    ],
)
def test_a_break_is_found(place, value, expected):
    assert f"POST /q/: {expected}" in breaks(OLD, changed(place, value))


@pytest.mark.parametrize(
    ("place", "value"),
    [
        ("paths /new/", {"post": OPERATION}),
        ("post security", GONE),
        ("post parameters 0 schema maximum", 100),
        ("post parameters 0 schema type", "number"),
        ("post responses 400", GONE),
        ("post responses 429", {}),
        ("In required", []),
        ("In properties note", {"type": "string"}),
        ("In properties title description", "Brief."),
        ("In properties kind", {"type": "string"}),
        ("Kind enum", ["a", "b", "c"]),
        ("Out properties score", {"type": "integer"}),
        ("Out properties at type", "string"),
        ("Out properties state enum", ["open", "done", "held"]),
        ("Out properties counts additionalProperties type", "integer"),
    ],
)
def test_growth_is_no_break(place, value):
    assert breaks(OLD, changed(place, value)) == []


def test_prose_is_left_out_but_not_a_field_that_shares_its_name():
    fields = without_prose(OLD)["components"]["schemas"]["In"]["properties"]

    assert fields["title"] == {"type": "string", "minLength": 2}
