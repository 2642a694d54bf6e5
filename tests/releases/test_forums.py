"""A forum that any release made opens, upgrades and reads as it did then."""

import json

import pytest

from tests.releases import RELEASES
from tests.releases.driving import read_release


def as_far_as(expected, found):
    """`found`, less the fields that have been added since."""
    if isinstance(expected, dict) and isinstance(found, dict):
        return {key: as_far_as(expected[key], each) for key, each in found.items() if key in expected}
    if isinstance(expected, list) and isinstance(found, list) and len(expected) == len(found):
        return list(map(as_far_as, expected, found))
    return found


@pytest.mark.slow
@pytest.mark.parametrize("release", RELEASES, ids=lambda folder: folder.name)
def test_pages_and_the_api_give_what_they_gave_in(release, installed_programs):
    recorded = json.loads((release / "expected.json").read_text())

    read = read_release(release / "forum.zip", recorded)

    for expected, reply in zip(recorded["requests"], read["replies"], strict=True):
        shown = [phrase for phrase in expected.get("shows", []) if phrase in reply.get("text", "")]
        found = {key: expected.get(key) for key in ("as", "path", "data")} | reply | {"shows": shown}
        assert as_far_as(expected, found) == expected, expected["path"]
    assert read["second_factors"] == recorded["second_factors"]
