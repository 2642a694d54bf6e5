import pytest

from forum.actions.accepting import unaccept_answer
from tests.html import Document
from triage.choices import find_cause
from triage.models import TaughtCause

MODERATE = ("read", "write", "moderate")
QUOTA = "My jobs stop.\n\nYour group has used its 400 node hours for this month"
HOSTILE = "Ask for more.\n\n<script>alert(1)</script> [x](javascript:alert(1))"
FORM = {
    "title": "Out of <b>hours</b> *now*",
    "family": "usage",
    "fix": HOSTILE,
    "phrase": "used its * node hours",
}


@pytest.fixture
def solved(ask, solve):
    return solve(ask(QUOTA), "The monthly allowance is spent.\n\nAsk for more.")


def test_a_moderator_previews_and_teaches_a_cause_that_fixes_a_later_thread(
    solved, ask, asker, moderator, signed_in, client, work
):
    waiting = ask(QUOTA.replace("400", "90"), title="Nothing runs")
    work()
    moderating, path = signed_in(moderator), f"/posts/{solved.accepted_answer_id}/teach/"
    assert path in moderating.get(solved.get_absolute_url()).text
    assert path not in signed_in(asker).get(solved.get_absolute_url()).text
    assert 'value="The monthly allowance is spent"' in moderating.get(path).text

    preview = Document(moderating.post(path, FORM | {"preview": "1"})).words
    assert "2 existing threads match" in preview
    assert "Nothing runs" in preview
    assert not TaughtCause.objects.exists()

    page = moderating.post(path, FORM).url
    cause = TaughtCause.objects.get()
    work()
    signed_in(asker).post(f"/questions/{waiting.pk}/-/causes/{cause.cause_id}/fixed/")
    for response in (client.get(page), client.get(waiting.get_absolute_url())):
        assert "Out of <b>hours</b> *now*" in Document(response).words
        assert "<script>alert" not in response.text
        assert 'href="javascript' not in response.text
    waiting.refresh_from_db()
    assert "fixed it: Out of <b>hours</b> *now*." in Document(waiting.accepted_answer.body_html).words
    assert "1 right, 0 wrong, 1 fixed by it" in Document(client.get(page)).words
    for listed in ("/causes/", "/moderation/causes/", "/causes/-/records/"):
        assert page in moderating.get(listed).text


def test_a_refused_lesson_keeps_what_was_written(solved, moderator, signed_in):
    path = f"/posts/{solved.accepted_answer_id}/teach/"
    response = signed_in(moderator).post(path, FORM | {"phrase": "not in the question"})
    assert response.status_code == 400
    assert "does not contain that" in response.text
    assert HOSTILE in Document(response).text


def test_a_lesson_is_kept_when_its_answer_is_unaccepted_meanwhile(solved, asker, moderator, signed_in):
    client, answer = signed_in(moderator), solved.accepted_answer
    path = f"/posts/{answer.pk}/teach/"
    unaccept_answer(actor=asker, answer=answer)

    response = client.post(path, FORM)

    assert (response.status_code, TaughtCause.objects.count()) == (400, 0)
    assert "Accept it first" in response.text
    assert HOSTILE in Document(response).text
    assert client.get(path).url == answer.get_absolute_url()


def test_the_log_names_causes_by_their_titles(solved, moderator, signed_in):
    client = signed_in(moderator)
    client.post(f"/posts/{solved.accepted_answer_id}/teach/", FORM)
    client.post(f"/questions/{solved.pk}/-/diagnosis/correct/", {"cause": "missing-key"})

    log = Document(client.get("/moderation/log/")).words

    assert "taught the cause “Out of <b>hours</b> *now*” from" in log
    assert f"to “{find_cause('missing-key').title}”." in log


def test_a_moderator_drops_chooses_hides_and_resets_causes(question, moderator, signed_in, work):
    work()
    client, path = signed_in(moderator), f"/questions/{question.pk}/-/diagnosis/correct/"

    def thread_after(**button):
        client.post(path, button)
        work()
        return client.get(question.get_absolute_url()).text

    assert 'value="torch-conv-channels"' in client.get(path, {"q": "torch conv channels"}).text
    assert "torch-linear-input-size" not in thread_after(drop="torch-linear-input-size")
    assert "A moderator has hidden" in thread_after(hidden="true")
    assert "chosen by a moderator" in thread_after(cause="torch-conv-channels")
    assert "torch-linear-input-size" in thread_after(keep="torch-linear-input-size")
    assert "torch-conv-channels" not in thread_after(reset="1")


def test_the_api_teaches_edits_rules_and_retires(solved, question, moderator, api, work):
    client, path = api(moderator, MODERATE), f"/api/v1/answers/{solved.accepted_answer_id}/teach/"

    def pasted():
        return [cause["title"] for cause in api().post("/api/v1/triage/", {"body": QUOTA}).json()["causes"]]

    assert "Give a phrase" in client.post(path, {}).json()["error"]["message"]
    assert client.post(f"{path}preview/", {"phrase": "node hours"}).json()["questions"] == [solved.pk]
    taught = client.post(path, {"phrase": "node hours"}).json()
    assert pasted() == ["The monthly allowance is spent"]
    client.patch(f"/api/v1/taught-causes/{taught['id']}/", {"title": "No hours left"})
    assert pasted() == ["No hours left"]
    assert api().get("/api/v1/causes/?q=hours+left").json()["results"][0]["id"] == taught["id"]

    ruling = client.post(f"/api/v1/questions/{question.pk}/triage/ruling/", {"cause": taught["id"]})
    assert ruling.json() == {"cause": taught["id"], "dropped": [], "hidden": False}
    work()
    assert api().get(f"/api/v1/questions/{question.pk}/triage/").json()["causes"][0]["id"] == taught["id"]

    client.post(f"/api/v1/taught-causes/{taught['id']}/retire/", {"reason": "Quotas are gone"})
    assert pasted() == []
    assert [each["retired"] for each in client.get("/api/v1/taught-causes/").json()["results"]] == [True]
