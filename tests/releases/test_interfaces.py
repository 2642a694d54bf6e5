"""Whatever a release offered is still there."""

import json
from copy import deepcopy

import pytest

from tests.releases import RELEASES, compatibility
from tests.releases.interfaces import breaks, interfaces
from unstuck.api.schema.document import read_schema

each_release = pytest.mark.parametrize("release", RELEASES, ids=lambda folder: folder.name)


def test_the_first_release_is_kept():
    assert "0.1.0" in [folder.name for folder in RELEASES]


@each_release
def test_the_api_still_serves_a_client_of(release):
    promised = json.loads((release / "openapi.json").read_text())

    assert compatibility.breaks(promised, read_schema()) == []


@each_release
def test_commands_routes_and_settings_are_kept_from(release):
    promised = json.loads((release / "interfaces.json").read_text())

    assert breaks(promised, interfaces()) == []


def test_lost_and_tightened_interfaces_are_found_and_new_ones_are_not():
    old = interfaces()
    new = deepcopy(old)
    commands = new["commands"]
    new["routes"].remove("/questions/*/-/answer/")
    new["settings"].remove("UNSTUCK_HOME")
    del commands["backup"], commands["up"]["--demo"]
    commands["up"]["--port"]["required"] = True
    commands["restore"]["--replace"]["values"] = 1
    commands["samples"]["argument 1"]["choices"] = ["load"]
    commands["setup"]["argument 1"] = {"values": 1, "required": True, "choices": []}
    commands["token"]["--new"] = {"values": 1, "required": False, "choices": ["yes"]}
    new["routes"].append("/new/")

    assert sorted(breaks(old, new)) == [
        "/questions/*/-/answer/ is gone",
        "UNSTUCK_HOME is gone",
        "backup is gone",
        "restore --replace takes another number of values",
        "samples argument 1 has fewer choices",
        "setup argument 1 is now required",
        "up --demo is gone",
        "up --port is now required",
    ]
