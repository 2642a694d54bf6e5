"""What a search reads is bounded, whatever the forum holds. The bounds are lowered here to a few threads."""

import pytest
from django.db import connection
from django.db.models import Q
from django.test.utils import CaptureQueriesContext
from pgvector import SparseVector

from forum.actions.editing import edit_post, hide_post
from forum.actions.merging import merge_questions
from forum.actions.posting import post_comment
from forum.models import Question
from tests import texts
from triage.models import IndexEntry, TermCount
from triage.search import filters, holders
from triage.similar import candidates
from triage.similar.index import count_terms
from triage.similar.profile import Profile
from triage.similar.ranking import Search
from triage.similar.reaching import newest_holders
from triage.similar.terms import DIMENSIONS, number_of

pytestmark = pytest.mark.slow

COMMON, EVERY_SEVENTH, OLD = 1, 2, 3


@pytest.fixture
def search(api):
    def titles(q):
        found = api().post("/api/v1/search/", {"q": q}).json()
        return {result["thread"]["title"] for result in found["results"] if result["exact"]}, found[
            "truncated"
        ]

    return titles


@pytest.fixture
def no_model(settings):
    settings.MODEL_FOLDER = None


@pytest.fixture
def bare_entries(db):
    """Their ids, newest first. The oldest twenty hold `OLD`."""
    questions = Question.objects.bulk_create(Question(title="") for _ in range(300))
    IndexEntry.objects.bulk_create(
        IndexEntry(
            question=question,
            terms=[COMMON, *[EVERY_SEVENTH] * (at % 7 == 0), *[OLD] * (at < 20)],
            weights=SparseVector({}, DIMENSIONS),
        )
        for at, question in enumerate(questions)
    )
    count_terms()
    return [question.pk for question in reversed(questions)]


@pytest.mark.parametrize("are_counted", [True, False])
def test_holders_come_newest_first_and_none_is_missed_however_they_are_spread(bare_entries, are_counted):
    if not are_counted:
        TermCount.objects.all().delete()
    for terms in ([COMMON], [EVERY_SEVENTH], [OLD], [EVERY_SEVENTH, OLD], [COMMON, 99]):
        holding = IndexEntry.objects.filter(terms__contains=terms).order_by("-pk")

        for most in (1, 10, 1000):
            assert newest_holders(terms, Q(), most=most) == [entry.pk for entry in holding[:most]]


def test_a_common_term_is_looked_for_in_a_short_stretch_of_ids(bare_entries):
    with CaptureQueriesContext(connection) as queries:
        assert newest_holders([COMMON], Q(), most=8) == bare_entries[:8]

    assert len(queries) == 3
    assert f'"question_id" >= {bare_entries[16]}' in queries[-1]["sql"]


def test_a_common_term_brings_only_its_newest_holders_as_candidates(ask, work, no_model, monkeypatch):
    monkeypatch.setattr(candidates, "REACH_BY_GIST", 3)
    monkeypatch.setattr(candidates, "LAST_TERM_REACH", 2)
    rare = ask("A quokka.", title="Warmup")
    common = [ask("Nothing more.", title="Warmup") for _ in range(4)]
    work()
    count_terms()
    assert TermCount.objects.get(term=number_of("warmup")).threads == 5

    hits = Search(Profile(title="quokka warmup", gist="quokka warmup")).hits

    assert {hit.question_id for hit in hits} == {rare.pk, common[-1].pk, common[-2].pk}


def test_hidden_threads_do_not_crowd_out_a_match(ask, work, search, no_model, moderator, monkeypatch):
    monkeypatch.setattr(candidates, "SEARCHED_FOR_SOLVED", 2)
    ask("Should the schedule begin with a warmup?", title="Real")
    spam = [ask(f"Warmup, warmup, warmup {number}.", title="Warmup") for number in range(2)]
    work()
    for question in spam:
        hide_post(actor=moderator, post=question.opening)

    assert search("warmup") == ({"Real"}, False)


def test_too_many_holders_are_cut_to_the_newest_and_the_reply_says_so(
    ask, work, search, no_model, monkeypatch, client
):
    monkeypatch.setattr(holders, "MOST_HOLDERS", 2)
    for title, body in enumerate(["linear lazy", "a lazy quokka, linear", "lazy linear", "lazy, linear"]):
        ask(body, title=f"Take {title}")
    work()

    assert search("lazy linear") == ({"Take 2", "Take 3"}, True)
    assert search('"lazy linear"') == ({"Take 2"}, True)
    assert search("lazy quokka") == ({"Take 1"}, False)
    assert "older ones were passed over" in client.get("/search/", {"q": "lazy"}).text


def test_a_phrase_is_found_behind_any_number_of_threads_with_its_words(
    ask, work, search, no_model, monkeypatch
):
    monkeypatch.setattr(holders, "MOST_HOLDERS", 2)
    ask("A linear lazy layer.", title="Oldest")
    for _ in range(3):
        ask("A lazy linear layer.")
    work()

    assert search('"linear lazy"') == ({"Oldest"}, False)


def test_a_phrase_of_one_word_is_read_for_beyond_the_best_threads(ask, work, search, no_model, monkeypatch):
    monkeypatch.setattr(candidates, "MOST_ORDERED", 1)
    ask("It hangs and hangs.", title="Hangs")
    ask("After an hour of training on the cluster it is hanging.", title="Late")
    work()

    assert search('"hanging"') == ({"Late"}, False)


def test_an_old_thread_that_is_near_in_meaning_is_not_cut(ask, work, search, monkeypatch):
    monkeypatch.setattr(holders, "MOST_HOLDERS", 1)
    ask("How long should the warmup last?", title="Old")
    ask("How long should it last?", title="Without the word")
    ask("A warmup.", title="New")
    work()

    assert search("warmup") == ({"Old", "New"}, True)


@pytest.mark.parametrize("rare", [0, 10])
def test_filters_see_through_a_merge_whether_they_are_rare_or_common(
    ask, work, search, moderator, monkeypatch, rare
):
    monkeypatch.setattr(filters, "RARE", rare)
    target = ask("A warmup.", title="Target", tags=["vision"])
    duplicate = ask(
        f"A quokka, on Python 3.11.2.\n\n{texts.MISSING_MODULE}", title="Duplicate", tags=["serving"]
    )
    ask(f"A quokka warmup.\n\n{texts.MISSING_MODULE}", title="Untagged")
    work()
    merge_questions(actor=moderator, duplicate=duplicate, target=target)

    for typed in (
        "tag:serving",
        "warmup tag:serving",
        "quokka tag:vision",
        "tag:vision type:ModuleNotFoundError",
        "tag:vision type:ModuleNotFoundError python>=3.9",
        "quokka python==3.11",
    ):
        assert search(typed) == ({"Target"}, False), typed


def test_a_filter_follows_an_edit_and_lists_the_newest_first(ask, work, api, asker):
    older, newer = (ask(f"On torch 2.{minor}.0 it hangs.", title=f"Take {minor}") for minor in (1, 2))
    work()

    def found(q):
        return [
            result["thread"]["id"] for result in api().post("/api/v1/search/", {"q": q}).json()["results"]
        ]

    assert found("torch>=2") == [newer.pk, older.pk]
    edit_post(editor=asker, post=newer.opening, body="On torch 1.13.1 it hangs.")
    work()
    assert (found("torch>=2"), found("torch<2")) == ([older.pk], [newer.pk])


def test_an_analysis_that_changes_nothing_leaves_the_entry_alone(question, asker, work):
    work()
    written = IndexEntry.objects.values("written_at", "vector").get()

    post_comment(author=asker, parent=question.opening, body="Still stuck.")
    with CaptureQueriesContext(connection) as queries:
        work()

    assert any(str(query["sql"]).startswith('UPDATE "triage_report"') for query in queries)
    assert not any(str(query["sql"]).startswith('UPDATE "triage_indexentry"') for query in queries)
    assert IndexEntry.objects.values("written_at", "vector").get() == written
