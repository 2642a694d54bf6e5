import pytest
from drf_spectacular.drainage import GENERATOR_STATS
from drf_spectacular.generators import SchemaGenerator
from drf_spectacular.validation import validate_schema

from tests.api.contract.schemas import closed, faults, operations_of
from unstuck.api import urls
from unstuck.api.schema.document import read_examples, read_schema

pytestmark = pytest.mark.slow


@pytest.fixture
def operations():
    return operations_of(read_schema())


def test_the_schema_is_valid_openapi_and_is_made_with_no_warning(api):
    made = SchemaGenerator().get_schema(public=True)

    assert [*GENERATOR_STATS._warn_cache, *GENERATOR_STATS._error_cache] == []
    validate_schema(made)
    assert api().get("/api/v1/schema/").json() == made


def test_each_route_is_described_once(operations):
    served = [
        method
        for pattern in urls.urlpatterns
        if f"/{pattern.pattern}".endswith("/") and str(pattern.pattern) != "schema/"
        for method in ("get", "post", "put", "patch", "delete")
        if hasattr(pattern.callback.view_class, method)
    ]

    assert sorted(each["method"].lower() for each in operations.values()) == sorted(served)
    assert [
        name for name, each in operations.items() if not each.get("summary") or not each["security"]
    ] == []


@pytest.mark.parametrize(
    ("name", "needs"),
    [
        ("triage", [None, "read"]),
        ("questions_get", [None, "read"]),
        ("questions_create", ["write"]),
        ("notifications_list", ["read"]),
        ("questions_merge", ["moderate"]),
        ("flags_list", ["moderate"]),
        ("webhooks_create", ["moderate"]),
        ("posts_purge", ["write", "moderate"]),
    ],
)
def test_a_route_names_the_scopes_that_will_do(operations, name, needs):
    assert operations[name]["security"] == [{"token": [scope]} if scope else {} for scope in needs]


@pytest.mark.parametrize(
    ("name", "headers", "failures"),
    [
        ("triage", [], {"415"}),
        ("questions_list", [], set()),
        ("questions_create", ["Idempotency-Key"], {"410", "415", "422"}),
        ("questions_edit", ["If-Match"], {"404", "412", "415"}),
    ],
)
def test_a_route_names_its_headers_and_the_failures_that_they_bring(operations, name, headers, failures):
    operation = operations[name]

    assert [each["name"] for each in operation["parameters"] if each["in"] == "header"] == headers
    assert operation["responses"].keys() & {"404", "410", "412", "415", "422"} == failures


def test_every_list_pages_the_same_way(operations):
    components = read_schema()["components"]["schemas"]
    for name, operation in operations.items():
        reply = operation["responses"].get("200", {}).get("content", {}).get("application/json", {})
        assert reply.get("schema", {}).get("type") != "array", name
        fields = components.get(reply.get("schema", {}).get("$ref", "").rpartition("/")[2], {}).get(
            "required", []
        )
        takes = {each["name"] for each in operation.get("parameters", [])}
        assert ("results" in fields) == ("next" in fields) == ("cursor" in takes), name
        assert takes.isdisjoint({"page", "offset"}), name


@pytest.mark.parametrize("name", read_examples())
def test_an_example_fits_the_schema(operations, name):
    operation, schema = operations[name], closed(read_schema())
    holders = [
        *operation.get("parameters", []),
        *operation.get("requestBody", {}).get("content", {}).values(),
        operation["responses"][min(operation["responses"])]["content"]["application/json"],
    ]
    examples = [(each["example"], each["schema"]) for each in holders if "example" in each]

    assert examples
    assert [fault for example, part in examples for fault in faults(example, part, schema)] == []
