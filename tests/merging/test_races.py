"""Real transactions, in an order that is forced: each step waits until PostgreSQL shows the one before."""

import threading
import time
from concurrent.futures import ThreadPoolExecutor

import pytest
from django.core.exceptions import ValidationError
from django.db import connection, transaction

from forum.actions.accepting import accept_answer
from forum.actions.ledger import lock_question
from forum.actions.posting import post_answer, post_comment
from forum.actions.voting import cast_vote
from forum.models import Event, Question
from forum.threads import read_thread
from tests.merging.rows import fresh

pytestmark = [pytest.mark.django_db(transaction=True), pytest.mark.slow]
PATIENCE = 20  # seconds


class Transaction:
    """Runs `action` on a connection of its own, and stays open until told to commit."""

    def __init__(self, pool, action, then):
        self.pid, self.acted, self.may_commit = None, threading.Event(), threading.Event()
        self.outcome = pool.submit(self._run, action, then)

    def _run(self, action, then):
        try:
            with transaction.atomic():
                self.pid = connection.connection.info.backend_pid
                action()
                self.acted.set()
                self.may_commit.wait()
                then()
        finally:
            connection.close()

    def has_acted(self):
        assert self.acted.wait(PATIENCE)
        return self

    def waits_for(self, *others):
        deadline = time.monotonic() + PATIENCE
        while not set(self._blockers()) & {other.pid for other in others}:
            assert not self.acted.is_set(), "it did not wait"
            assert time.monotonic() < deadline
            time.sleep(0.005)
        return self

    def commit(self):
        self.may_commit.set()
        self.outcome.result(PATIENCE)

    def _blockers(self):
        with connection.cursor() as cursor:
            cursor.execute("SELECT pg_blocking_pids(%s)", [self.pid or 0])
            return cursor.fetchone()[0]


@pytest.fixture
def begin():
    begun = []

    def begin(action, then=lambda: None):
        begun.append(Transaction(pool, action, then))
        return begun[-1]

    with ThreadPoolExecutor(4) as pool:
        yield begin
        for each in begun:
            each.may_commit.set()


@pytest.fixture
def overlap(begin):
    def overlap(first, second):
        """The second starts, and reads the old state, before the first commits."""
        earlier = begin(first).has_acted()
        later = begin(second).waits_for(earlier)
        earlier.commit()
        later.commit()

    return overlap


@transaction.atomic
def locked_questions():
    return set(Question.objects.all()) - set(
        Question.objects.select_for_update(no_key=True, skip_locked=True)
    )


@pytest.mark.parametrize("order", [1, -1])
def test_opposite_merges_at_once_make_one_merge_and_no_deadlock(order, duplicate, target, merge, begin):
    one, other = [duplicate, target][::order]
    holder = begin(lambda: lock_question(duplicate.pk)).has_acted()
    first = begin(lambda: merge(one, other)).waits_for(holder)
    second = begin(lambda: merge(other, one)).waits_for(holder, first)

    holder.commit()
    first.commit()

    with pytest.raises(ValidationError, match="the other way"):
        second.commit()
    assert (fresh(one).merged_into, fresh(other).merged_into) == (other, None)


@pytest.mark.parametrize("order", [1, -1])
def test_two_links_of_a_chain_at_once_make_the_chain(order, duplicate, target, third, merge, overlap):
    overlap(*[lambda: merge(duplicate, target), lambda: merge(target, third)][::order])

    assert (fresh(duplicate).merged_into, fresh(duplicate).merged_root) == (target, third)
    assert fresh(target).merged_root == third


def test_a_cycle_through_a_third_question_is_refused(duplicate, target, third, merge, overlap):
    merge(duplicate, target)

    with pytest.raises(ValidationError, match="already merged"):
        overlap(lambda: merge(target, third), lambda: merge(third, duplicate))

    assert fresh(third).merged_into is None


def test_one_duplicate_merged_two_ways_at_once_goes_the_first_way(duplicate, target, third, merge, overlap):
    with pytest.raises(ValidationError, match="already merged"):
        overlap(lambda: merge(duplicate, target), lambda: merge(duplicate, third))

    assert fresh(duplicate).merged_into == target
    assert Event.objects.filter(kind=Event.Kind.MERGED).count() == 1


@pytest.mark.parametrize("order", [1, -1])
def test_an_unmerge_and_a_merge_of_its_target_both_hold(
    order, duplicate, target, third, merge, unmerge, overlap
):
    merge(duplicate, target)

    overlap(*[lambda: unmerge(duplicate), lambda: merge(target, third)][::order])

    assert (fresh(duplicate).merged_root, fresh(target).merged_root) == (None, third)


@pytest.mark.parametrize("order", [1, -1])
def test_what_is_written_during_a_merge_is_kept(order, duplicate, target, helper, merge, unmerge, overlap):
    def write():
        answer = post_answer(author=helper, question=duplicate, body="Just in time.")
        post_comment(author=helper, parent=answer, body="And this.")
        cast_vote(voter=helper, post=duplicate.opening, value=1)
        accept_answer(actor=duplicate.author, answer=answer)

    def shown_on(question):
        thread = read_thread(helper, fresh(question))
        answers = [(each.post.body, len(each.comments), each.accepted) for each in thread.answers]
        return thread.opening.score, answers

    overlap(*[lambda: merge(duplicate, target), write][::order])

    assert shown_on(target) == (1, [("Just in time.", 1, True)])
    unmerge(duplicate)
    assert shown_on(duplicate) == (1, [("Just in time.", 1, True)])
    assert shown_on(target) == (0, [])


@pytest.mark.parametrize("order", [1, -1])
def test_the_targets_acceptance_during_a_merge_wins(order, duplicate, target, solve, helper, merge, overlap):
    solve(duplicate)
    own = post_answer(author=helper, question=target, body="Mine.")

    overlap(
        *[lambda: merge(duplicate, target), lambda: accept_answer(actor=target.author, answer=own)][::order]
    )

    assert fresh(target).accepted_answer == own
    assert fresh(duplicate).accepted_answer == duplicate.accepted_answer


def test_a_writer_that_waited_out_a_merge_holds_the_target_alone(duplicate, target, merge, begin):
    merging = begin(lambda: merge(duplicate, target)).has_acted()
    writer = begin(lambda: lock_question(duplicate.pk)).waits_for(merging)

    merging.commit()
    writer.has_acted()

    assert locked_questions() == {target}


def test_a_writer_that_waited_out_an_unmerge_holds_the_duplicate_alone(
    duplicate, target, merge, unmerge, begin
):
    merge(duplicate, target)
    unmerging = begin(lambda: unmerge(duplicate)).has_acted()
    writer = begin(lambda: lock_question(duplicate.pk)).waits_for(unmerging)

    unmerging.commit()
    writer.has_acted()

    assert locked_questions() == {duplicate}


def test_an_answer_between_a_merge_and_its_undoing_makes_no_deadlock(
    duplicate, target, helper, merge, unmerge, begin
):
    merging = begin(lambda: merge(duplicate, target)).has_acted()
    undoing = begin(lambda: lock_question(target.pk), then=lambda: unmerge(duplicate)).waits_for(merging)
    answering = begin(lambda: post_answer(author=helper, question=duplicate, body="Kept.")).waits_for(merging)

    merging.commit()
    answering.waits_for(undoing)
    undoing.commit()
    answering.commit()

    assert [each.post.body for each in read_thread(helper, fresh(duplicate)).answers] == ["Kept."]
    assert fresh(duplicate).merged_into is None
