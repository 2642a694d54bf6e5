def test_a_refusal_can_quote_half_of_a_surrogate_pair(api, answer, outsider):
    reply = api(outsider).post(
        f"/api/v1/posts/{answer.pk}/flags/", r'{"kind": "\ud800"}', content_type="application/json"
    )

    assert reply.status_code == 400
    assert "not a valid choice" in reply.json()["error"]["fields"]["kind"][0]
