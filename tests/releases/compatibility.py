"""Finds where a later OpenAPI schema would break a client that was written for an earlier one."""

PROSE = {"description", "summary", "example", "examples", "title"}
NAMED = {"properties", "schemas", "headers", "responses"}  # their keys are names, not keywords
LOWER = ("minimum", "exclusiveMinimum", "minLength", "minItems")
UPPER = ("maximum", "exclusiveMaximum", "maxLength", "maxItems")
ANYTHING = ["array", "boolean", "integer", "null", "number", "object", "string"]


def without_prose(schema):
    def strip(value, keys_are_names=False):
        if isinstance(value, list):
            return [strip(each) for each in value]
        if not isinstance(value, dict):
            return value
        if keys_are_names:
            return {name: strip(each) for name, each in value.items()}
        return {key: strip(each, key in NAMED) for key, each in value.items() if key not in PROSE}

    return strip({name: schema[name] for name in ("openapi", "paths", "components")})


def breaks(old, new):
    """A later schema may take more, and give more fields, statuses and members of an enum."""
    comparison, found = Comparison(old, new), []
    for path, operations in old["paths"].items():
        for method, operation in operations.items():
            later = new["paths"].get(path, {}).get(method)
            problems = comparison.operation(operation, later) if later else ["is gone"]
            found += [f"{method.upper()} {path}: {problem}" for problem in problems]
    return found


class Comparison:
    def __init__(self, old, new):
        self.old, self.new = old, new

    def operation(self, old, new):
        if old.get("operationId") != new.get("operationId"):
            yield "has another operationId"
        for way in old.get("security") or [{}]:
            if not any(_asks_no_more(later, way) for later in new.get("security") or [{}]):
                yield "needs more authority"
        yield from self.schema(
            _parameters(self.old, old), _parameters(self.new, new), "parameters", sent=True
        )
        before, after = old.get("requestBody", {}), new.get("requestBody", {})
        if after.get("required") and not before.get("required"):
            yield "needs a body"
        yield from self.content(before, after, "body", sent=True)
        for status, reply in old["responses"].items():
            if status in new["responses"]:
                yield from self.reply(reply, new["responses"][status], f"reply {status}")
            elif status.startswith("2"):
                yield f"reply {status} is gone"

    def reply(self, old, new, where):
        old, new = _resolve(self.old, old), _resolve(self.new, new)
        yield from self.content(old, new, where, sent=False)
        for header in old.get("headers", {}).keys() - new.get("headers", {}).keys():
            yield f"{where} header {header} is gone"

    def content(self, old, new, where, *, sent):
        for media, content in old.get("content", {}).items():
            if later := new.get("content", {}).get(media):
                yield from self.schema(content["schema"], later["schema"], where, sent=sent)
            else:
                yield f"{where} as {media} is gone"

    def schema(self, old, new, where, *, sent, seen=()):
        """What was `sent` must still be taken. What is given must be something that could be given before."""
        pair = (old.get("$ref"), new.get("$ref"))
        if all(pair) and pair in seen:
            return
        olds, news = _alternatives(self.old, old), _alternatives(self.new, new)
        for each in olds if sent else news:
            matches = [other for other in (news if sent else olds) if _fits(each["type"], other["type"])]
            pairs = [(each, other) if sent else (other, each) for other in matches]
            tries = [list(self.same_type(*both, where, sent=sent, seen=(*seen, pair))) for both in pairs]
            verb = "no longer takes" if sent else "may now be"
            yield from min(tries, key=len, default=[f"{where} {verb} {each['type']}"])

    def same_type(self, old, new, where, *, sent, seen):
        yield from (_narrowings if sent else _changes_of_reply)(old, new, where)
        for name, field in old.get("properties", {}).items():
            if name in new.get("properties", {}):
                later = new["properties"][name]
                yield from self.schema(field, later, f"{where}.{name}", sent=sent, seen=seen)
            else:
                yield f"{where}.{name} is gone"
        for key in ("items", "additionalProperties"):
            before, after = (part if isinstance(part := each.get(key), dict) else {} for each in (old, new))
            if before or after:
                yield from self.schema(before, after, f"{where}[]", sent=sent, seen=seen)


def _narrowings(old, new, where):
    for name in set(new.get("required", [])) - set(old.get("required", [])):
        yield f"{where}.{name} is now required"
    if "enum" in new and not ("enum" in old and set(old["enum"]) <= set(new["enum"])):
        yield f"{where} takes fewer values"
    for key in (*LOWER, *UPPER):
        sign = 1 if key in LOWER else -1
        if key in new and (key not in old or sign * new[key] > sign * old[key]):
            yield f"{where} has a tighter {key}"
    for key in ("pattern", "format"):
        if key in new and new[key] != old.get(key):
            yield f"{where} has another {key}"
    if "default" in old and new.get("default") != old["default"]:
        yield f"{where} has another default"


def _changes_of_reply(old, new, where):
    for name in (set(old.get("required", [])) - set(new.get("required", []))) & new.get(
        "properties", {}
    ).keys():
        yield f"{where}.{name} may now be absent"
    if "enum" in old and not set(old["enum"]) <= set(new.get("enum", [])):
        yield f"{where} has lost values"
    if "format" in old and new.get("format") != old["format"]:
        yield f"{where} has another format"


def _asks_no_more(later, earlier):
    return all(name in earlier and set(scopes) <= set(earlier[name]) for name, scopes in later.items())


def _parameters(document, operation):
    """As one object, so that the rules for a body's fields hold for them."""
    resolved = [_resolve(document, each) for each in operation.get("parameters", [])]
    named = {f"{each['in']}.{each['name']}": each for each in resolved}
    return {
        "type": "object",
        "properties": {name: each["schema"] for name, each in named.items()},
        "required": [name for name, each in named.items() if each.get("required")],
    }


def _resolve(document, part):
    if "$ref" not in part:
        return part
    _, section, name = part["$ref"].removeprefix("#/").split("/")
    return _resolve(document, document["components"][section][name]) | _without(part, "$ref")


def _alternatives(document, schema):
    """Schemas of one type each, with no references or combinations at the top."""
    schema = _resolve(document, schema)
    if "allOf" in schema:
        [only] = schema["allOf"]  # drf-spectacular's way to add keywords to a reference
        return _alternatives(document, only | _without(schema, "allOf"))
    for key in {"oneOf", "anyOf"} & schema.keys():
        return [each for one in schema[key] for each in _alternatives(document, one | _without(schema, key))]
    types = schema.get("type", ANYTHING)
    return [schema | {"type": each} for each in ([types] if isinstance(types, str) else types)]


def _fits(narrow, wide):
    return narrow == wide or (narrow, wide) == ("integer", "number")


def _without(part, key):
    return {name: value for name, value in part.items() if name != key}
