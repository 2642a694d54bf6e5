from copy import deepcopy

from jsonschema import Draft202012Validator


def operations_of(schema):
    return {
        operation["operationId"]: operation | {"path": path, "method": method.upper()}
        for path, operations in schema["paths"].items()
        for method, operation in operations.items()
    }


def closed(schema):
    """The schema lets replies gain fields. The tests do not, or one could go undescribed."""
    schema = deepcopy(schema)
    for name, component in schema["components"]["schemas"].items():
        if not name.endswith("Request"):
            component.setdefault("additionalProperties", False)
    return schema


def faults(value, part, schema):
    """What is wrong with a value, by one part of the schema."""
    validator = Draft202012Validator(part | {"components": schema["components"]})
    return [f"{error.json_path}: {error.message}" for error in validator.iter_errors(value)]
