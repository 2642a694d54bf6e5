"""JSON Schema, put into words."""

import json
from dataclasses import dataclass
from typing import Any

from unstuck.api.schema.document import read_schema

Node = dict[str, Any]

FORMATS = {"uri": "URL", "date-time": "time", "date": "date", "binary": "file"}
LIMITS = {"minimum": "From {:,}.", "maxLength": "Up to {:,} characters.", "maxItems": "Up to {:,}."}
MOST_WORTH_SAYING = 10**9  # a higher limit is only the database's


@dataclass(frozen=True)
class Field:
    name: str
    type: str
    is_required: bool
    notes: str
    choices: list[str]
    fields: list["Field"]


def resolved(node: Node) -> Node:
    """Follows a reference, and joins the parts that a described or nullable one is written in."""
    if "$ref" in node:
        _, _, kind, name = node["$ref"].split("/")
        return dict(read_schema()["components"][kind][name]) | _without("$ref", node)
    for joint in ("allOf", "oneOf"):
        if joint in node:
            parts = [resolved(part) for part in node[joint]]
            return (
                parts[0] | _without(joint, node) | {"type": [each for part in parts for each in _types(part)]}
            )
    return node


def fields_of(schema: Node) -> list[Field]:
    schema = _innermost(schema)
    required = schema.get("required", [])
    return [
        describe(name, each, is_required=name in required)
        for name, each in schema.get("properties", {}).items()
    ]


def describe(name: str, schema: Node, *, is_required: bool, description: str = "") -> Field:
    schema = resolved(schema)
    choices = [str(choice) for choice in _innermost(schema).get("enum", []) if choice not in (None, "")]
    notes = [description or schema.get("description", ""), *_limits(schema)]
    if schema.get("default", "") != "":
        notes.append(f"By default `{json.dumps(schema['default'])}`.")
    return Field(name, _type(schema), is_required, " ".join(filter(None, notes)), choices, fields_of(schema))


def _limits(schema: Node) -> list[str]:
    if schema.get("maximum", 0) > MOST_WORTH_SAYING:
        return []
    if "minimum" in schema and "maximum" in schema:
        return [f"From {schema['minimum']:,} to {schema['maximum']:,}."]
    return [words.format(schema[limit]) for limit, words in LIMITS.items() if limit in schema]


def _type(schema: Node) -> str:
    schema = resolved(schema)
    names = []
    for kind in _types(schema):
        if kind == "array":
            names.append(f"list of {_type(schema['items'])}")
        elif kind == "object" and schema.get("additionalProperties"):
            names.append(f"map to {_type(schema['additionalProperties'])}")
        else:
            names.append(FORMATS.get(schema.get("format", ""), kind) if kind == "string" else kind)
    return " or ".join(names) or "anything"


def _innermost(schema: Node) -> Node:
    schema = resolved(schema)
    return _innermost(schema["items"]) if "items" in schema else schema


def _types(schema: Node) -> list[str]:
    kinds = schema.get("type", [])
    return [kinds] if isinstance(kinds, str) else list(kinds)


def _without(key: str, node: Node) -> Node:
    return {name: value for name, value in node.items() if name != key}
