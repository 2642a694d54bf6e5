from base64 import b64encode

import pytest


@pytest.mark.parametrize("position", ["x", "%00", "9" * 5000, ""], ids=["word", "nul", "huge", "empty"])
@pytest.mark.parametrize("route", ["log", "notifications"])
def test_a_made_up_cursor_is_refused(api, moderator, route, position):
    cursor = b64encode(f"p={position}".encode()).decode()

    reply = api(moderator, ["read", "moderate"]).get(f"/api/v1/{route}/", {"cursor": cursor})

    assert (reply.status_code, reply.json()["error"]["message"]) == (404, "Invalid cursor")


def test_a_refusal_can_quote_half_of_a_surrogate_pair(api, answer, outsider):
    reply = api(outsider).post(
        f"/api/v1/posts/{answer.pk}/flags/", r'{"kind": "\ud800"}', content_type="application/json"
    )

    assert reply.status_code == 400
    assert "not a valid choice" in reply.json()["error"]["fields"]["kind"][0]
