import threading
from concurrent.futures import ThreadPoolExecutor

import pytest
from django.core.exceptions import PermissionDenied, ValidationError
from django.db import connection
from django.utils import timezone

from forum.actions.editing import delete_post, edit_post
from forum.actions.merging import merge_questions, merge_several, unmerge_question
from forum.actions.posting import post_answer
from forum.models import Event, Question, User
from forum.models.users import FOR_GOOD
from tests import texts
from tests.duplicates import queued, resemble
from triage.duplicates import links
from triage.duplicates.actions import (
    DECISIONS,
    merge_duplicates,
    reject_duplicates,
    reopen_duplicates,
    suggest_duplicate,
    unmerge_duplicates,
)
from triage.duplicates.decided import standing_merges, standing_rejections
from triage.duplicates.groups import read_groups, read_members
from triage.duplicates.links import Place
from triage.duplicates.pairs import read_queue
from triage.models import IndexEntry


@pytest.fixture
def threads(ask):
    """Oldest first."""
    return [ask("It fails.", title=f"Thread {letter}") for letter in "ABCDE"]


@pytest.fixture
def alike(ask, work):
    """Four threads with one error and cause, oldest first, beside one with another."""
    threads = [ask(texts.shape_error(got=500 + number), title=f"Shapes {number}") for number in range(4)]
    ask(texts.MISSING_MODULE, title="No cv2")
    work()
    return threads


def members_of(question, **options):
    entry = IndexEntry.objects.get(question=question)
    members = read_members(entry.fingerprint, entry.cause, **options)
    return members and [summary.question for summary in [members.target, *members.candidates]]


def test_members_suggestions_come_first_then_a_sources_then_the_strongest(threads, helper):
    a, b, c, d, e = threads
    resemble(a, b, 0.5)
    resemble(a, c, 0.9)
    resemble(a, d, 0.1)
    Question.objects.filter(pk=e.pk).update(duplicate_of=b)
    suggest_duplicate(actor=helper, question=a, other=d)

    assert queued() == [(d, a), (e, b), (c, a), (b, a)]
    assert not Question.objects.exclude(merged_into=None)


def test_skipping_meets_each_pair_once_whatever_ties_and_repeats(threads, helper, asker, monkeypatch):
    monkeypatch.setattr(links, "BATCH", 2)
    pairs = [(later, earlier) for later in threads for earlier in threads if later.pk > earlier.pk]
    for pair in pairs:
        resemble(*pair, 0.1 + 0.2)
    suggest_duplicate(actor=helper, question=threads[4], other=threads[3])
    suggest_duplicate(actor=asker, question=threads[3], other=threads[4])

    met, after = [], None
    while found := read_queue(after=after, size=1):
        met.append((found[0].duplicate.question, found[0].target.question))
        after = Place.parse(str(found[0].pair.place))

    assert met == [pairs[-1], *pairs[:-1]]


def test_the_thread_to_keep_is_solved_or_open_or_better_answered_or_older(threads, solve, helper):
    a, b, c, d, e = threads
    for earlier, later in [(a, b), (b, c), (c, d), (d, e)]:
        resemble(earlier, later)
    for body in ("One way.", "Another way."):
        post_answer(author=helper, question=c, body=body)
    solve(d)
    Question.objects.filter(pk=e.pk).update(closed_as_completed=True)
    assert queued() == [(b, a), (b, c), (c, d), (e, d)]

    Question.objects.filter(pk=a.pk).update(locked_at=timezone.now())
    assert queued()[0] == (a, b)


def test_a_merged_threads_pairs_pass_to_its_target_once(threads, moderator):
    a, b, c, d, _ = threads
    resemble(a, b, 0.9)
    resemble(b, c, 0.8)
    resemble(b, d, 0.7)
    resemble(a, c, 0.6)

    merge_duplicates(actor=moderator, questions=[b], target=a)

    assert queued() == [(c, a), (d, a)]


def test_deleted_threads_and_suspended_members_leave_the_queue(threads, moderator, helper):
    a, b, c, d, e = threads
    resemble(b, c)
    resemble(a, d)
    merge_questions(actor=moderator, duplicate=b, target=a)
    suggest_duplicate(actor=helper, question=d, other=e)

    delete_post(actor=moderator, post=a.opening)
    User.objects.filter(pk=helper.pk).update(suspended_until=FOR_GOOD)

    assert queued() == []


def test_a_rejected_pair_does_not_return_with_a_new_analysis(ask, asker, moderator, work):
    first, second = ask(title="The first"), ask(title="The second")
    work()
    assert queued() == [(second, first)]

    reject_duplicates(actor=moderator, questions=[second], target=first)
    edit_post(editor=asker, post=first.opening, body=f"Still failing.\n\n{texts.SHAPE_ERROR}")
    work()

    assert first.resemblances.count() == 1
    assert queued() == []


def test_a_rejected_pair_does_not_return_by_suggestion_or_import_either_way(threads, moderator, helper):
    a, b, *_ = threads
    suggest_duplicate(actor=helper, question=a, other=b)
    reject_duplicates(actor=moderator, questions=[b], target=a)

    for question, other in [(a, b), (b, a)]:
        Question.objects.filter(pk=question.pk).update(duplicate_of=other)
        with pytest.raises(ValidationError, match="keeping them apart"):
            suggest_duplicate(actor=helper, question=question, other=other)
    assert queued() == []


def test_a_rejection_follows_both_threads_wherever_they_are_merged(threads, moderator):
    a, b, c, d, e = threads
    for pair in [(a, b), (c, b), (c, d), (e, d)]:
        resemble(*pair)
    reject_duplicates(actor=moderator, questions=[a], target=b)

    for duplicate, target in [(a, c), (b, d), (c, e)]:
        merge_questions(actor=moderator, duplicate=duplicate, target=target)
        assert {duplicate.pk, target.pk} not in [{one.pk, other.pk} for one, other in queued()]
        assert (c, b) not in queued()
    assert queued() == []

    unmerge_question(actor=moderator, duplicate=a)
    assert queued() == [(e, d)]


def test_a_rejection_can_be_taken_back_and_the_log_has_both(threads, moderator):
    a, b, *_ = threads
    resemble(a, b)
    for _ in range(2):
        reject_duplicates(actor=moderator, questions=[b], target=a, reason="Another driver")
    reopen_duplicates(actor=moderator, questions=[a], target=b, reason="A slip")

    assert queued() == [(b, a)]
    assert list(
        Event.objects.filter(actor=moderator).order_by("pk").values_list("kind", "reason", "details")
    ) == [
        ("duplicate_rejected", "Another driver", {"other": a.pk}),
        ("duplicate_reopened", "A slip", {"other": b.pk}),
    ]


def test_an_unmerged_pair_stays_out_until_it_is_put_back(threads, moderator):
    a, b, *_ = threads
    resemble(a, b)
    merge_duplicates(actor=moderator, questions=[b], target=a)
    unmerge_question(actor=moderator, duplicate=b)
    assert queued() == []

    reopen_duplicates(actor=moderator, questions=[b], target=a)
    assert queued() == [(b, a)]


def test_only_the_merge_that_holds_is_listed(threads, moderator):
    a, b, c, d, _ = threads
    merge_duplicates(actor=moderator, questions=[b, d], target=a)
    unmerge_duplicates(actor=moderator, questions=[b, d], target=a)
    merge_duplicates(actor=moderator, questions=[b], target=c, reason="The right one")

    assert [(event.question, event.reason) for event in standing_merges()] == [(b, "The right one")]


@pytest.mark.parametrize(
    ("first", "second", "message"),
    [
        ("merge", "merge", "already been merged into #.* by admin"),
        ("merge", "reject", "already been merged into #.* by admin"),
        ("reject", "merge", "not to be duplicates, by admin"),
        ("reject", "reject", "not to be duplicates, by admin"),
        ("reject", "unmerge", "not merged into"),
        ("merge", "reopen", "not being kept apart"),
    ],
)
def test_the_second_moderator_is_told_and_changes_nothing(threads, moderator, admin, first, second, message):
    a, b, c, *_ = threads
    DECISIONS[first](actor=admin, questions=[c], target=a)

    with pytest.raises(ValidationError, match=message):
        DECISIONS[second](actor=moderator, questions=[b, c], target=a)
    assert not Event.objects.filter(actor=moderator)


def test_an_overruled_rejection_rests_until_the_merge_is_undone(threads, moderator):
    a, b, c, *_ = threads
    reject_duplicates(actor=moderator, questions=[b], target=c)
    merge_several(actor=moderator, duplicates=[b, c], target=a)

    assert not standing_rejections()
    with pytest.raises(ValidationError, match="not being kept apart"):
        reopen_duplicates(actor=moderator, questions=[b], target=a)

    unmerge_question(actor=moderator, duplicate=c)
    assert [(each.question, each.other) for each in standing_rejections()] == [(c, a), (c, b)]


def test_an_old_undo_leaves_a_newer_merge_alone(threads, moderator, admin):
    a, b, c, *_ = threads
    merge_duplicates(actor=moderator, questions=[b], target=a)
    unmerge_question(actor=admin, duplicate=b)
    merge_questions(actor=admin, duplicate=b, target=c)

    with pytest.raises(ValidationError, match="any more"):
        unmerge_duplicates(actor=moderator, questions=[b], target=a)


@pytest.mark.parametrize("decision", DECISIONS)
def test_a_member_decides_nothing(ask, asker, decision):
    with pytest.raises(PermissionDenied):
        DECISIONS[decision](actor=asker, questions=[ask(title="One")], target=ask(title="Two"))


def test_a_suggestion_is_made_once_and_loses_its_secrets(threads, helper):
    a, b, *_ = threads
    suggest_duplicate(actor=helper, question=a, other=b, note="Alike")
    suggest_duplicate(actor=helper, question=a, other=b, note=f"Both use {texts.HUGGING_FACE_TOKEN}")

    (suggestion,) = read_queue(size=1)[0].pair.suggestions
    assert suggestion.note.startswith("Both use")
    assert texts.HUGGING_FACE_TOKEN not in suggestion.note
    assert Event.objects.filter(kind="duplicate_suggested").count() == 1


def test_a_group_is_one_error_and_cause_with_the_best_thread_first(alike, solve):
    a, b, c, d = alike
    solve(c)

    (group,) = read_groups(size=10).groups
    assert (group.size, group.error_line[:27]) == (4, "RuntimeError: mat1 and mat2")
    assert group.cause_title.startswith("A linear layer")
    assert members_of(a) == [c, a, b, d]
    assert members_of(a, target_id=d.pk) == [d, c, a, b]

    IndexEntry.objects.filter(question__in=[a, b]).update(cause="another")
    assert [group.size for group in read_groups(size=10).groups] == [2, 2]
    assert [read_groups(start=start, size=1).next_start for start in (0, 1)] == [1, None]


def test_a_group_offers_no_rejected_pair_and_ends_when_all_is_decided(alike, moderator):
    a, b, c, d = alike
    reject_duplicates(actor=moderator, questions=[b], target=a)
    assert members_of(a) == [a, c, d]

    reject_duplicates(actor=moderator, questions=[c, d], target=a)
    assert members_of(a) == [b, c, d]

    merge_duplicates(actor=moderator, questions=[c, d], target=b)
    assert members_of(a) is None
    assert read_groups(size=10).groups == []


def test_a_rejected_pair_is_not_merged_by_way_of_a_third_thread(threads, moderator):
    a, b, c, *_ = threads
    reject_duplicates(actor=moderator, questions=[b], target=c)

    with pytest.raises(ValidationError, match=f"#{c.pk} and #{b.pk}"):
        merge_duplicates(actor=moderator, questions=[b, c], target=a)


@pytest.mark.slow
@pytest.mark.django_db(transaction=True)
def test_of_a_merge_and_a_rejection_at_once_only_one_holds(ask, moderator, admin):
    start = threading.Barrier(2)

    def decide(decision, actor, question, target):
        start.wait()
        try:
            DECISIONS[decision](actor=actor, questions=[question], target=target)
        finally:
            connection.close()

    for number in range(3):
        a, b = ask("It fails.", title=f"A{number}"), ask("It fails.", title=f"B{number}")
        with ThreadPoolExecutor(2) as pool:
            attempts = [
                pool.submit(decide, "merge", moderator, a, b),
                pool.submit(decide, "reject", admin, b, a),
            ]
        assert {type(attempt.exception()) for attempt in attempts} == {ValidationError, type(None)}
    assert standing_merges().count() + standing_rejections().count() == 3
