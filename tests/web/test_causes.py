import pytest

from forum.actions.editing import delete_post
from tests.html import Document
from triage.causes import load_catalogue
from triage.causes.proofs.record import proof_of

pytestmark = pytest.mark.django_db
CAUSE = "torch-linear-input-size"


@pytest.mark.slow
def test_every_cause_has_a_page_with_its_own_programs_and_only_a_true_claim_of_proof(client):
    listed = client.get("/causes/").text
    for entry in load_catalogue().entries:
        url = f"/causes/{entry.id}/"
        page, proof = Document(client.get(url)), proof_of(entry)

        assert url in listed
        assert entry.title in page.words
        assert (f"Reproduced on {proof.reproduced_on}" if proof else "Not reproduced") in page.words
        if entry.programs:
            assert entry.programs.wrong in page.raw
            assert entry.programs.corrected in page.raw


def test_the_catalogue_is_narrowed_by_words(client):
    narrowed = client.get("/causes/", {"q": "TORCH linear"}).text
    assert f"/causes/{CAUSE}/" in narrowed
    assert "/causes/torch-conv-channels/" not in narrowed
    assert 'href="#memory"' not in narrowed

    assert "No cause has those words" in client.get("/causes/", {"q": "<b>\0"}).text


def test_a_causes_page_lists_its_threads_but_not_deleted_ones(ask, asker, work, client):
    ask(title="Has this cause")
    ask("KeyboardInterrupt", title="Has another")
    delete_post(actor=asker, post=ask(title="Is deleted").opening)
    work()

    page = client.get(f"/causes/{CAUSE}/")

    assert [row.question.title for row, _ in page.context["rows"]] == ["Has this cause"]


def test_a_thread_shows_the_programs_that_prove_its_cause(question, work, client):
    work()

    page = Document(client.get(question.get_absolute_url()))

    assert "Reproduced on torch" in page.words
    assert "Corrected program" in page.words
    assert [found for _, found in page.elements].count({"class": "hll"}) == 2, (
        "the line that differs, in each"
    )


def test_an_unknown_cause_has_no_page(client):
    assert client.get("/causes/no-such-cause/").status_code == 404


def test_only_moderators_see_the_records(question, ask, work, helper, moderator, signed_in):
    ask("QuotaError: the lab owes 3 hours")
    work()
    signed_in(helper).post(f"/questions/{question.pk}/-/causes/{CAUSE}/judge/", {"verdict": "wrong"})

    page = signed_in(moderator).get("/causes/-/records/")

    assert [(entry.id, tally.wrong) for entry, tally in page.context["rows"]] == [(CAUSE, 1)]
    assert "the lab owes 3 hours" in page.text
    assert signed_in(helper).get("/causes/-/records/").status_code == 403
