from html import unescape
from urllib.parse import parse_qsl

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from forum import limits
from forum.actions.editing import delete_post
from forum.actions.merging import merge_questions
from forum.models import Event, Question
from tests import texts
from tests.duplicates import queued, resemble
from tests.html import Document
from triage.duplicates.actions import reject_duplicates, suggest_duplicate

QUEUE = "/moderation/duplicates/"


@pytest.fixture
def client(signed_in, moderator):
    return signed_in(moderator)


@pytest.fixture
def pair(ask, solve, work):
    """The duplicate, and the solved thread that came after it."""
    duplicate = ask(
        f"On torch 2.1.0 and Python 3.11.\n\n{texts.shape_error(got=64)}", title="<b>Bold</b> fails"
    )
    target = solve(ask(f"On torch 2.6.0 and Python 3.11.\n\n{texts.SHAPE_ERROR}", title="Solved already"))
    work()
    return duplicate, target


@pytest.fixture
def bare_pair(ask):
    """The same without the cost of triage."""
    target, duplicate = ask("It fails.", title="One"), ask("It fails.", title="Two")
    resemble(duplicate, target)
    return duplicate, target


def press(client, response, key, **typed):
    """Does what a browser without scripts does with the button or link that has this key."""
    fields = {}
    for tag, attributes in Document(response).elements:
        if tag == "form":
            fields = {}
        elif attributes.get("type") == "hidden":
            fields.setdefault(attributes["name"], []).append(attributes["value"])
        elif attributes.get("aria-keyshortcuts") == key and tag == "a":
            return client.get(attributes["href"], follow=True)
        elif attributes.get("aria-keyshortcuts") == key:
            return client.post(attributes["formaction"], fields | typed, follow=True)
    raise AssertionError(f"nothing has the key {key}")


def merges():
    return dict(Question.objects.exclude(merged_into=None).values_list("pk", "merged_into"))


def test_a_pair_is_shown_side_by_side_with_why_and_what_would_change(client, pair, helper):
    duplicate, target = pair
    suggest_duplicate(actor=helper, question=duplicate, other=target, note="<i>Same</i> layer")

    words = Document(client.get(QUEUE)).words

    for expected in [
        f"Merge #{duplicate.pk} into #{target.pk}",
        "<b>Bold</b> fails",
        "“<i>Same</i> layer”",
        "Strong match: Same error",
        "(32x64 and 256x10)",
        "(32x512 and 256x10)",
        "2.1.0 (differs)",
        "2.6.0 (differs)",
        "Kept: it has an accepted answer",
        "It keeps its accepted answer",
        "Change the layer's size.",
    ]:
        assert expected in words
    assert "3.11 (differs)" not in words


def test_swapping_merging_undoing_and_putting_back_need_no_script(client, pair):
    duplicate, target = pair
    swapped = press(client, client.get(QUEUE), "S")
    assert f"It becomes solved, by the answer accepted on #{target.pk}" in Document(swapped).words

    merged = press(client, swapped, "M", reason="One bug")
    assert merges() == {target.pk: duplicate.pk}
    assert Event.objects.get(kind="merged").reason == "One bug"

    undone = press(client, merged, "U")
    assert merges() == {}
    assert "No pair is waiting" in Document(undone).words
    assert f"Merge #{duplicate.pk} into" in Document(press(client, undone, "B")).words


def test_deciding_after_a_skip_goes_on_from_there_and_undo_brings_the_pair_back(client, ask):
    a, b, c, d = (ask("It fails.", title=f"Thread {letter}") for letter in "ABCD")
    for other, score in [(b, 3), (c, 2), (d, 1)]:
        resemble(a, other, score)

    rejected = press(client, press(client, press(client, client.get(QUEUE), "N"), "S"), "R")
    assert f"Merge #{d.pk} into" in Document(rejected).words

    undone = press(client, rejected, "U")
    assert f"Merge #{c.pk} into" in Document(undone).words
    assert "the end of the queue" in Document(press(client, press(client, undone, "N"), "N")).words


@pytest.mark.parametrize("key", "MSR")
def test_a_stale_page_says_who_acted_first(client, bare_pair, admin, key):
    duplicate, target = bare_pair
    page = client.get(QUEUE)
    merge_questions(actor=admin, duplicate=target, target=duplicate)

    words = Document(press(client, page, key)).words

    assert f"#{target.pk} has already been merged into #{duplicate.pk} by admin." in words
    assert "Undo" not in words


def test_a_reason_that_is_too_long_is_given_back(client, bare_pair):
    reason = "x" * (limits.REASON + 1)
    refused = press(client, client.get(QUEUE), "M", reason=reason)

    assert (refused.status_code, merges()) == (400, {})
    assert reason in refused.text


@pytest.mark.parametrize("wrong", ["", "x", "9" * 30, "\0"])
def test_a_bad_decision_changes_nothing_and_stays_on_this_site(client, bare_pair, wrong):
    duplicate, target = bare_pair
    for fields in [{"questions": wrong, "target": target.pk}, {"questions": duplicate.pk, "target": wrong}]:
        assert client.post(f"{QUEUE}merge/", fields | {"next": "//example.org/"}).url == QUEUE
    assert merges() == {}


@pytest.mark.parametrize(
    "address", ["?after=x", "?after=9_1_1", "?after=3_nan_1", "groups/?start=-1", "1/into/0/"]
)
def test_a_bad_address_is_not_found(client, address):
    assert client.get(QUEUE + address).status_code == 404


def test_the_queue_costs_the_same_queries_however_long_it_is(client, ask):
    threads = [ask("It fails.", title=f"Thread {number}") for number in range(8)]

    def queries():
        with CaptureQueriesContext(connection) as captured:
            client.get(QUEUE)
        return len(captured)

    resemble(threads[0], threads[1], 2)
    short = queries()
    for other in threads[2:]:
        resemble(threads[0], other)
    assert queries() == short


def test_a_group_is_ticked_previewed_merged_and_undone(client, pair, ask, work):
    duplicate, target = pair
    third, unticked = ask(title="A third", tags=["cnn"]), ask(title="A fourth")
    work()
    links = [each.get("href", "") for _, each in Document(client.get(f"{QUEUE}groups/")).elements]
    path, _, query = next(link for link in links if "?cause=" in link).partition("?")
    form = dict(parse_qsl(unescape(query))) | {"target": target.pk, "preview": "merge"}
    assert "Tick at least one thread." in Document(client.get(path, form)).words

    ticked = {"questions": [duplicate.pk, third.pk], "target": target.pk}
    preview = Document(client.get(path, form | ticked))
    assert "Merge 2 threads into" in preview.words
    assert "It gains the tag cnn" in preview.words
    assert merges() == {}

    (back,) = [each["value"] for _, each in preview.elements if each.get("name") == "next"]
    merged = client.post(f"{QUEUE}merge/", ticked | {"next": back}, follow=True)
    assert merges() == {duplicate.pk: target.pk, third.pk: target.pk}
    assert unticked.title in Document(merged).words

    press(client, merged, "U")
    assert merges() == {}


def test_a_member_suggests_an_offered_thread_and_is_not_offered_a_rejected_one(
    signed_in, helper, moderator, pair
):
    duplicate, target = pair
    member, address = signed_in(helper), f"/questions/{duplicate.pk}/-/suggest-duplicate/"
    assert address in member.get(duplicate.get_absolute_url()).text
    assert target.title in Document(member.get(address)).words

    assert (
        "A moderator will compare"
        in Document(member.post(address, {"offered": target.pk}, follow=True)).words
    )
    assert Event.objects.get(kind="duplicate_suggested").details == {"other": target.pk}

    reject_duplicates(actor=moderator, questions=[duplicate], target=target)
    assert target.title not in Document(member.get(address)).words


@pytest.mark.parametrize(
    "reference",
    [
        "{}",
        " #{} ",
        "/questions/{}",
        "testserver/questions/{}/",
        "http://testserver/questions/{}/its-title/#post-9",
    ],
)
def test_a_thread_is_named_by_link_or_number(signed_in, helper, ask, reference):
    target, duplicate = ask("It fails.", title="One"), ask("It fails.", title="Two")
    signed_in(helper).post(
        f"/questions/{duplicate.pk}/-/suggest-duplicate/", {"other": reference.format(target.pk)}
    )

    assert queued() == [(duplicate, target)]


@pytest.mark.parametrize(
    ("reference", "message"),
    [
        ("", "Choose a thread"),
        ("9" * 30, "Choose a thread"),
        ("https://example.org/questions/{own}/", "another site"),
        ("{own}", "this same thread"),
        ("{deleted}", "There is no question"),
    ],
)
def test_a_bad_reference_is_explained_and_the_note_is_kept(signed_in, helper, asker, ask, reference, message):
    own, deleted = ask("It fails.", title="One"), ask("It fails.", title="Two")
    delete_post(actor=asker, post=deleted.opening)
    typed = {"other": reference.format(own=own.pk, deleted=deleted.pk), "note": "My careful note"}

    refused = signed_in(helper).post(f"/questions/{own.pk}/-/suggest-duplicate/", typed)

    assert message in Document(refused).words
    assert "My careful note" in refused.text


def test_a_moderator_merges_from_a_thread_and_undoes_it_from_the_list(client, moderator, pair):
    duplicate, target = pair
    reject_duplicates(actor=moderator, questions=[duplicate], target=target)
    assert "Rejected by moderator" in Document(client.get(f"{QUEUE}rejected/")).words
    address, undo = f"/questions/{duplicate.pk}/-/merge/", f"/questions/{duplicate.pk}/-/unmerge/"
    assert address in client.get(duplicate.get_absolute_url()).text

    preview = Document(client.get(address, {"other": target.pk})).words
    assert "moderator rejected" in preview
    assert merges() == {}

    assert client.post(f"{address}?other={target.pk}", {"reason": "One bug"}).url == target.get_absolute_url()
    listed = client.get(f"{QUEUE}merged/")
    assert "“One bug”" in Document(listed).words
    assert undo in listed.text
    assert "Undo this merge?" in Document(client.get(undo)).words

    assert client.post(undo).url == duplicate.get_absolute_url()
    assert merges() == {}
    assert "is not merged" in Document(client.post(undo, follow=True)).words


def test_members_see_none_of_the_moderators_pages(signed_in, helper, question):
    member = signed_in(helper)
    pages = [QUEUE + page for page in ("", "groups/", "groups/abc/", "merged/", "rejected/", "1/into/2/")]
    pages += [f"/questions/{question.pk}/-/{page}/" for page in ("merge", "unmerge")]

    assert {member.get(page).status_code for page in pages} == {403}
    assert member.post(f"{QUEUE}reject/").status_code == 403
