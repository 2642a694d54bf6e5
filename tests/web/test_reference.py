import shlex

from django.urls import reverse

from tests.api.contract.schemas import operations_of
from tests.html import Document
from unstuck.api.schema.document import read_schema
from unstuck.api.schema.groups import GROUPS
from unstuck.web.reference.fields import fields_of
from unstuck.web.reference.samples import curl_command


def fields(component):
    return {field.name: field for field in fields_of({"$ref": f"#/components/schemas/{component}"})}


def test_the_overview_leads_to_every_route(client, db):
    overview = client.get("/api/").text
    pages = {group.name: reverse("api_group", args=[group.slug]) for group in GROUPS}
    texts = {name: client.get(page).text for name, page in pages.items()}

    for name, operation in operations_of(read_schema()).items():
        [group] = operation["tags"]
        assert f'href="{pages[group]}#{name}"' in overview
        assert f'id="{name}"' in texts[group]
    assert client.get("/api/reference/nothing/").status_code == 404


def test_a_route_shows_its_scope_fields_and_example(client, db):
    words = Document(client.get("/api/reference/duplicates/")).words

    assert "Scope: moderate" in words
    assert "into integer required The id of the question that stays." in words
    assert "Bearer $TOKEN" in words


def test_a_field_says_its_type_limits_and_parts():
    report, asked = fields("DraftReport"), fields("TriageRequest")

    assert (report["error"].type, report["causes"].type) == ("object or null", "list of object")
    assert "frames" in [field.name for field in report["error"].fields]
    assert report["status"].choices == ["pending", "done", "failed"]
    assert fields("Environment")["packages"].type == "map to list of string"
    assert asked["limit"].notes.endswith("From 0 to 50. By default `10`.")


def test_an_examples_command_survives_the_shell(settings):
    parameters = [
        {"name": "id", "in": "path", "example": 3},
        {"name": "q", "in": "query", "example": "a & b"},
        {"name": "If-Match", "in": "header", "example": '"1"'},
    ]

    command = curl_command("PATCH", "/a/{id}/", parameters, {"body": "It's `x`"}, needs_token=False)

    assert shlex.split(command.replace("\\\n", "")) == [
        *("curl", "-X", "PATCH", f"{settings.SITE_URL}/a/3/?q=a+%26+b", "-H", 'If-Match: "1"'),
        *("-H", "Content-Type: application/json", "-d", '{"body": "It\'s `x`"}'),
    ]
