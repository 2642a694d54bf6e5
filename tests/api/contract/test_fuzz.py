"""schemathesis makes requests from the schema, right and wrong, and holds a live forum's replies to it."""

import random
import socket
from collections import Counter

import pytest
import schemathesis
from hypothesis import HealthCheck, Phase, given, seed, settings
from hypothesis.errors import Unsatisfiable
from schemathesis import GenerationMode
from schemathesis.checks import not_a_server_error
from schemathesis.core.control import SkipTest
from schemathesis.core.failures import FailureGroup
from schemathesis.specs.openapi import checks

from tests.api.contract.scene import Scene, sign_in
from tests.api.contract.schemas import closed, operations_of
from tests.forums import Forum
from tests.images import saved
from unstuck.api.schema.document import read_schema

pytestmark = pytest.mark.slow

SEED = 2026
CASES = {GenerationMode.POSITIVE: 8, GenerationMode.NEGATIVE: 6}  # for each operation; each goes as each role
ROLES = ("visitor", "member", "admin")
SHARE_REAL = 0.85  # of made-up ids that are swapped for real ones
CHECKS = [
    not_a_server_error,
    checks.status_code_conformance,
    checks.content_type_conformance,
    checks.response_headers_conformance,
    checks.response_schema_conformance,
]


def decision(scene):
    return {"questions": [scene.question_id], "into": scene.other_id}


# Fields that an operation needs real values in, besides its path and the schema's example.
FIELDS = {
    "questions_merge": lambda s: {"into": s.other_id},
    "questions_merge_preview_get": lambda s: {"into": s.other_id},
    "questions_suggest_duplicate": lambda s: {"other": s.other_id},
    "questions_triage_error": lambda s: {"position": 0, "generation": s.report["generation"]},
    "questions_triage_facts": lambda s: {"name": "torch", "values": ["2.3.0"]},
    "duplicates_merge_preview_get": decision,
    **dict.fromkeys(
        ["duplicates_merge", "duplicates_unmerge", "duplicates_reject", "duplicates_reopen"], decision
    ),
    "duplicates_groups_get": lambda s: {"cause": s.cause_id},
    "tags_retag": lambda s: {"questions": [s.question_id], "add": [s.tag_name]},
    "tags_merge": lambda s: {"into": s.other_tag},
    "tags_merge_preview_get": lambda s: {"into": s.other_tag},
    "tags_rename": lambda s: {"name": f"renamed{s.number}"},
    "tags_synonyms": lambda s: {"name": f"synonym{s.number}"},
    "posts_purge": lambda s: {"secret": "the layer"},
    "members_role": lambda s: {"role": "moderator"},
}
# What must have happened for an operation to have something to do.
GIVEN = {
    "answers_unaccept": lambda s: s.accepted_id,
    "answers_teach": lambda s: s.accepted_id,
    "answers_teach_preview": lambda s: s.accepted_id,
    "questions_unmerge": lambda s: s.post("duplicates/merge/", **decision(s)),
    "duplicates_unmerge": lambda s: s.post("duplicates/merge/", **decision(s)),
    "duplicates_merged_list": lambda s: s.post("duplicates/merge/", **decision(s)),
    "duplicates_reopen": lambda s: s.post("duplicates/reject/", **decision(s)),
    "duplicates_rejected_list": lambda s: s.post("duplicates/reject/", **decision(s)),
    "questions_reopen": lambda s: s.post(f"questions/{s.question_id}/close/"),
    "questions_unlock": lambda s: s.post(f"questions/{s.question_id}/lock/"),
    "questions_triage_retry": Scene.fail_triage,
    "tags_separate": lambda s: s.post(f"tags/{s.tag_name}/merge/", into=s.other_tag),
    "flags_list": lambda s: s.post(f"posts/{s.post_id}/flags/", "member", kind="spam"),
    "posts_flags_resolve": lambda s: s.post(f"posts/{s.post_id}/flags/", "member", kind="spam"),
    "posts_revisions_purge": Scene.edit_answer,
    "posts_restore": lambda s: s.post(f"posts/{s.post_id}/hide/"),
    "members_reinstate": lambda s: s.post(f"members/{s.username}/suspend/", days=1),
    "members_spam_undo": lambda s: s.post(f"members/{s.username}/spam/"),
    "taught_causes_revive": lambda s: s.post(f"taught-causes/{s.taught_id}/retire/"),
}


@pytest.fixture(scope="module")
def new_scene(installed_programs):
    # The port is held and never listens, so that a webhook to it reaches nobody.
    with socket.socket() as closed_port, Forum(UNSTUCK_WEBHOOK_ALLOW="127.0.0.1") as forum:
        closed_port.bind(("127.0.0.1", 0))
        sessions = sign_in(forum.start("--demo"))
        yield lambda: Scene(forum, sessions, f"http://127.0.0.1:{closed_port.getsockname()[1]}/")


@pytest.fixture(scope="module")
def schema(new_scene):
    return schemathesis.openapi.from_dict(closed(new_scene().get("schema/")))


def draw(operation, mode):
    cases = []

    @seed(SEED)
    @settings(
        max_examples=CASES[mode],
        phases=[Phase.generate],
        database=None,
        deadline=None,
        suppress_health_check=list(HealthCheck),
    )
    @given(operation.as_strategy(generation_mode=mode))
    def collect(case):
        cases.append(case)

    try:
        collect()
    except (Unsatisfiable, SkipTest):
        assert mode == GenerationMode.NEGATIVE  # it takes nothing that could be wrong
    return cases


def real_path(case, scene):
    names = {"cause_id": "taught_id"} if "taught-causes" in case.path else {}
    return {name: getattr(scene, names.get(name, name)) for name in case.path_parameters}


def fill(case, fields):
    if case.method == "GET":
        case.query = {**case.query, **fields}
    elif isinstance(case.body, dict):
        case.body = case.body | fields


def sensible(operation, simplest, scene, fields):
    """The schema's example, or the least that the operation takes, about real things."""
    body = operation.definition.raw.get("requestBody", {}).get("content", {}).get(simplest.media_type, {})
    options = (
        {"body": body.get("example", simplest.body if isinstance(simplest.body, dict) else {})}
        if body
        else {}
    )
    case = operation.Case(
        path_parameters=real_path(simplest, scene), media_type=simplest.media_type, **options
    )
    fill(case, {"image": saved()} if simplest.media_type == "multipart/form-data" else fields)
    return case


def cases_for(operation, scene, dice):
    name = operation.definition.raw["operationId"]
    if name in GIVEN:
        GIVEN[name](scene)
    fields = FIELDS[name](scene) if name in FIELDS else {}
    right, wrong = (draw(operation, mode) for mode in CASES)
    for case in right + wrong:
        if dice.random() < SHARE_REAL:
            case.path_parameters = real_path(case, scene)
    for case in right:
        if key := case.headers.get("Idempotency-Key"):  # every operation draws the same ones
            case.headers["Idempotency-Key"] = f"{scene.number}-{key}"[:255]
        if dice.random() < SHARE_REAL / 2:
            fill(case, fields)
    cases = [sensible(operation, right[0], scene, fields), *wrong, *right]
    for case in cases:
        make_harmless(case, scene)
    return cases


def make_harmless(case, scene):
    """No request waits, and none names a host for the forum to call."""
    if "wait" in case.query:
        case.query = {**case.query, "wait": 0}
    if "webhooks" in case.path and isinstance(case.body, dict):
        case.body = case.body | {"url": scene.receiver}
    elif "webhooks" in case.path and isinstance(case.body, bytes | str):
        case.body = "no object"


@pytest.mark.parametrize("name", operations_of(read_schema()))
def test_no_request_gets_a_server_error_or_a_reply_outside_the_schema(new_scene, schema, name):
    scene, statuses = new_scene(), Counter()

    for case in cases_for(schema.find_operation_by_id(name), scene, random.Random(f"{SEED} {name}")):
        for role in ROLES:
            reply = case.call(base_url=scene.forum.url, session=scene.sessions[role], allow_redirects=False)
            case.validate_response(reply, checks=CHECKS)
            statuses[reply.status_code] += 1

    assert min(statuses) < 300, f"It never succeeded, so add it to FIELDS or GIVEN: {statuses}"


def test_the_checks_notice_a_field_that_the_schema_lacks(new_scene):
    scene = new_scene()
    lacking = closed(scene.get("schema/"))
    me = lacking["components"]["schemas"]["Me"]
    del me["properties"]["role"]
    me["required"].remove("role")
    case = schemathesis.openapi.from_dict(lacking).find_operation_by_id("me_get").Case()

    reply = case.call(base_url=scene.forum.url, session=scene.sessions["member"])

    with pytest.raises(FailureGroup):
        case.validate_response(reply, checks=CHECKS)
