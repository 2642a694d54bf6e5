import pytest
from django.core.exceptions import ValidationError
from django.db import connection
from django.http import Http404
from django.test.utils import CaptureQueriesContext

from forum.actions.accepting import accept_answer
from forum.actions.accounts import change_role
from forum.actions.closing import close_thread, lock_thread, reopen_thread
from forum.actions.editing import delete_post, hide_post
from forum.actions.merging import merge_questions
from forum.actions.posting import post_answer
from forum.actions.spam import remove_spam
from forum.actions.suspending import suspend_member
from forum.actions.tag_names import add_synonym, merge_tags, rename_tag
from forum.actions.tagging import retag_question, retag_questions
from forum.actions.voting import cast_vote
from forum.models import Event, Question, Tag, User
from forum.tags import tags_of
from tests.html import Document
from tests.order.database import fresh
from triage.duplicates.actions import reject_duplicates
from triage.models import Rejection, TaughtCause
from triage.teaching.actions import Lesson, teach_cause
from unstuck.audit.sentences import SENTENCES
from unstuck.audit.undoing import UNDOINGS, undo_event
from unstuck.personal_data.deletion import delete_account
from unstuck.signing_in.deactivating import deactivate_member


@pytest.fixture
def log(api, admin):
    token = api(admin, ["moderate"])
    return lambda **filters: token.get("/api/v1/log/", filters).json()["results"]


def test_every_kind_of_event_has_a_sentence():
    assert set(SENTENCES) == set(Event.Kind.values)


def test_an_entry_says_who_did_what_and_why_as_text(signed_in, ask, helper, moderator):
    question = ask(title="<b>{user}</b>")
    hide_post(actor=moderator, post=question.opening, reason="<i>Rude</i>")
    suspend_member(actor=moderator, member=helper, days=1)

    page = Document(signed_in(moderator).get("/moderation/log/")).words

    assert "just now moderator hid asker’s question “<b>{user}</b>”. <i>Rude</i> Undo" in page
    assert "moderator suspended helper for 1 day." in page


def test_it_is_filtered_and_leaves_routine_out(log, ask, question, answer, asker, helper, moderator, admin):
    cast_vote(voter=asker, post=answer, value=1)
    hide_post(actor=moderator, post=answer)
    suspend_member(actor=admin, member=helper, days=1)
    close_thread(actor=moderator, question=ask(title="Another"))

    def kinds(**filters):
        return [entry["kind"] for entry in log(**filters)]

    assert kinds() == ["closed", "suspended", "hidden", "token_issued"]
    assert kinds(actor="moderator") == ["closed", "hidden"]
    assert kinds(member="helper") == ["suspended", "hidden"]
    assert kinds(kind="voted") == ["voted"]
    assert kinds(question=question.pk, kind="everything") == ["hidden", "voted", "answered", "asked"]


def test_pages_follow_each_other_and_cost_the_same(signed_in, question, moderator):
    client, seen, costs, query = signed_in(moderator), [], set(), {}
    for _ in range(35):
        reopen_thread(actor=moderator, question=question)
        close_thread(actor=moderator, question=question)

    for _ in range(3):
        with CaptureQueriesContext(connection) as queries:
            page = client.get("/moderation/log/", query).context
        seen += [entry.event.pk for entry in page["entries"]]
        costs.add(len(queries))
        query = {"after": page["next_after"]}

    assert seen == list(Event.objects.filter(actor=moderator).order_by("-pk").values_list("pk", flat=True))
    assert query == {"after": None}
    assert len(costs) == 1
    assert costs.pop() <= 12


def test_each_undo_brings_back_what_was_and_is_offered_once(log, ask, solve, question, answer, helper, admin):
    other = solve(ask(title="Another", tags=["jax", "flax"]))
    lesson = Lesson(
        title="T", family="shape", explanation="", fix="F", needs_error=False, phrase="shapes cannot be"
    )
    steps = [
        (hide_post, {"post": answer}, lambda: fresh(answer).deleted_at),
        (close_thread, {"question": question}, lambda: fresh(question).closed_at),
        (lock_thread, {"question": question}, lambda: fresh(question).locked_at),
        (accept_answer, {"answer": answer}, lambda: fresh(question).solved),
        (reject_duplicates, {"questions": [question], "target": other}, Rejection.objects.count),
        (merge_questions, {"duplicate": question, "target": other}, lambda: fresh(question).merged_into),
        (retag_question, {"question": other, "add": ["xla"], "remove": ["jax"]}, lambda: set(tags_of(other))),
        (rename_tag, {"tag_name": "flax", "name": "linen"}, lambda: set(tags_of(other))),
        (merge_tags, {"tag_name": "flax", "into": "jax"}, lambda: set(tags_of(other))),
        (add_synonym, {"tag_name": "jax", "name": "jaxx"}, Tag.objects.filter(synonym_of__name="jax").count),
        (
            teach_cause,
            {"answer": other.accepted_answer, "lesson": lesson},
            TaughtCause.objects.filter(is_retired=False).count,
        ),
        (suspend_member, {"member": helper, "days": 1}, lambda: fresh(helper).is_suspended),
        (remove_spam, {"member": helper}, lambda: fresh(answer).deleted_at),
        (deactivate_member, {"member": helper}, lambda: fresh(helper).is_active),
        (change_role, {"member": helper, "role": User.Role.MODERATOR}, lambda: fresh(helper).role),
    ]
    undone = set()

    for action, arguments, state in steps:
        before = state()
        action(actor=admin, **arguments)
        entry = log()[0]
        assert entry["can_undo"], entry
        assert state() != before

        undo_event(actor=admin, event_id=entry["id"])
        assert state() == before, entry
        with pytest.raises(ValidationError):
            undo_event(actor=admin, event_id=entry["id"])
        undone.add(entry["kind"])

    assert undone == set(UNDOINGS)


def test_an_old_entry_cannot_undo_a_later_decision(log, question, moderator):
    for action in (close_thread, reopen_thread, close_thread):
        action(actor=moderator, question=question)

    assert [entry["can_undo"] for entry in log(kind="closed")] == [True, False]


def test_undoing_an_acceptance_brings_back_the_askers_choice(log, solve, question, answer, moderator):
    chosen = solve(question, "Reshape the input.").accepted_answer
    accept_answer(actor=moderator, answer=answer)

    undo_event(actor=moderator, event_id=log(kind="accepted")[0]["id"])

    assert fresh(question).accepted_answer == chosen
    assert not fresh(chosen).accepted_by_moderator


@pytest.mark.parametrize("is_lent", [False, True])
def test_undoing_an_acceptance_in_a_merged_thread_leaves_every_choice_as_it_was(
    log, ask, solve, question, answer, moderator, is_lent
):
    duplicate = ask(title="Again")
    merge_questions(actor=moderator, duplicate=solve(duplicate) if is_lent else duplicate, target=question)
    before = list(Question.objects.order_by("pk").values())
    accept_answer(actor=moderator, answer=answer)

    undo_event(actor=moderator, event_id=log(kind="accepted")[0]["id"])

    assert list(Question.objects.order_by("pk").values()) == before


def test_undoing_an_acceptance_brings_back_the_merged_answer_that_was_chosen(
    log, ask, question, answer, asker, helper, moderator
):
    merged = post_answer(author=helper, question=ask(title="Again", author=helper), body="Reshape it.")
    merge_questions(actor=moderator, duplicate=merged.question, target=question)
    accept_answer(actor=asker, answer=merged)
    accept_answer(actor=moderator, answer=answer)

    undo_event(actor=moderator, event_id=log(kind="accepted")[0]["id"])

    assert fresh(question).accepted_answer == merged


def test_one_undo_takes_back_a_bulk_retag_but_not_what_came_later(log, ask, asker, moderator):
    threads = [ask(tags=tags) for tags in (["gpu"], ["gpu", "cuda"], ["gpu"], ["gpu"])]
    for some in (threads[:3], threads[3:]):
        retag_questions(
            actor=moderator, question_ids=[each.pk for each in some], add=["cuda"], remove=["gpu"]
        )
    retag_question(actor=asker, question=threads[2], add=["jax"])
    entry = log(question=threads[0].pk)[0]
    assert "in one step with other threads: added cuda and removed gpu" in entry["sentence"]

    undo_event(actor=moderator, event_id=entry["id"])

    assert [set(tags_of(each)) for each in threads] == [{"gpu"}, {"gpu", "cuda"}, {"cuda", "jax"}, {"cuda"}]


def test_no_undo_lifts_the_suspension_that_a_later_one_replaced(log, helper, moderator):
    for days in (None, 1):
        suspend_member(actor=moderator, member=helper, days=days)

    assert [entry["can_undo"] for entry in log(kind="suspended")] == [False, False]


def test_undoing_the_teaching_of_an_erased_cause_says_that_it_is_gone(log, solve, question, helper, admin):
    lesson = Lesson(title="T", family="shape", explanation="", fix="F", needs_error=True, phrase="")
    teach_cause(actor=admin, answer=solve(question).accepted_answer, lesson=lesson)
    delete_account(user=helper, erase_posts=True)

    with pytest.raises(Http404, match="no such cause"):
        undo_event(actor=admin, event_id=log(kind="cause_taught")[0]["id"])


def test_no_undo_publishes_what_its_author_had_deleted(log, answer, helper, moderator):
    delete_post(actor=helper, post=answer)
    hide_post(actor=moderator, post=answer)

    with pytest.raises(ValidationError):
        undo_event(actor=moderator, event_id=log(kind="hidden")[0]["id"])
    assert fresh(answer).is_deleted
