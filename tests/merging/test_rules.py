import pytest
from django.core.exceptions import PermissionDenied, ValidationError
from django.utils import timezone

from forum import signals
from forum.actions.accepting import accept_answer, unaccept_answer
from forum.actions.editing import delete_post, restore_post
from forum.actions.merging import merge_questions, merge_several, unmerge_question
from forum.actions.posting import post_answer, post_comment
from forum.actions.samples import remove_samples
from forum.actions.tagging import retag_question
from forum.actions.voting import cast_vote
from forum.lists import Tab, accepted_answers_by, answered_by, read_tab
from forum.merge_preview import preview_merge, preview_several
from forum.models import Event, Post, Question, User
from forum.models.sources import SAMPLES
from forum.tags import tag_counts, tagged, tags_of
from forum.threads import read_thread
from tests.merging.rows import every_row, fresh


def score_and_vote(user, question):
    opening = read_thread(user, fresh(question)).opening
    return opening.score, opening.vote


def test_a_merge_and_its_undoing_are_logged_with_who_and_why(duplicate, target, moderator, merge):
    merge(duplicate, target, reason="Same error")
    merge(duplicate, target, reason="A second click")
    unmerge_question(actor=moderator, duplicate=duplicate, reason="Another cause")

    events = Event.objects.filter(kind__in=["merged", "unmerged"]).order_by("pk")
    assert [(each.kind, each.reason) for each in events] == [
        ("merged", "Same error"),
        ("unmerged", "Another cause"),
    ]
    assert {(each.actor, each.post, each.details["into"]) for each in events} == {
        (moderator, duplicate.opening, target.pk)
    }


def test_only_a_moderator_merges_or_unmerges(duplicate, target, merge):
    with pytest.raises(PermissionDenied):
        merge_questions(actor=duplicate.author, duplicate=duplicate, target=target)
    merge(duplicate, target)
    with pytest.raises(PermissionDenied):
        unmerge_question(actor=duplicate.author, duplicate=duplicate)


def test_a_cycle_of_any_length_is_refused(duplicate, target, third, merge):
    merge(duplicate, target)
    merge(target, third)

    for into in (third, target, duplicate):
        with pytest.raises(ValidationError):
            merge(third, into)


def test_several_are_merged_together_or_not_at_all(duplicate, target, third, solve, moderator):
    solve(third)
    before = every_row()
    with pytest.raises(ValidationError, match="into itself"):
        merge_several(actor=moderator, duplicates=[duplicate, target], target=target)
    assert every_row() == before

    merge_several(actor=moderator, duplicates=[duplicate, third, duplicate], target=target)

    assert set(target.merged_questions.all()) == {duplicate, third}
    assert fresh(target).accepted_answer == third.accepted_answer


def test_a_merge_that_fails_at_its_last_step_leaves_nothing_behind(duplicate, target, solve, merge):
    def fail(**arguments):
        raise OSError

    solve(duplicate)
    before = every_row()
    signals.event_recorded.connect(fail)
    try:
        with pytest.raises(OSError):  # noqa: PT011
            merge(duplicate, target)
    finally:
        signals.event_recorded.disconnect(fail)

    assert every_row() == before


def test_a_preview_writes_nothing(duplicate, target, solve, helper):
    solve(duplicate), solve(target)
    post_comment(author=helper, parent=duplicate.opening, body="Which version?")
    before = every_row()

    preview = preview_merge(duplicate, target)

    assert (preview.answers, preview.comments, preview.new_followers) == (1, 1, 1)
    assert (preview.accepted, preview.also_accepted) == (target.accepted_answer, duplicate.accepted_answer)
    assert every_row() == before


def test_a_groups_preview_is_its_sum(duplicate, target, third, solve, helper):
    for question in (duplicate, third):
        cast_vote(voter=helper, post=solve(question).opening, value=1)

    preview = preview_several([duplicate, third], target)

    assert (preview.answers, preview.score_after, preview.new_followers) == (2, 1, 3)
    assert (preview.accepted, preview.also_accepted) == (duplicate.accepted_answer, third.accepted_answer)


def test_a_chosen_merged_answer_gives_way_to_the_earlier_choice_on_unmerging(
    duplicate, target, solve, moderator, merge, unmerge
):
    solve(duplicate), solve(target)
    before = every_row()
    merge(duplicate, target)

    accept_answer(actor=moderator, answer=duplicate.accepted_answer)
    assert fresh(target).accepted_answer == duplicate.accepted_answer

    unmerge(duplicate)
    assert every_row() == before


def test_a_declined_answer_stays_accepted_on_its_own_question_and_does_not_come_back(
    duplicate, target, third, solve, merge, unmerge
):
    merge(solve(duplicate), target)

    unaccept_answer(actor=target.author, answer=duplicate.accepted_answer)
    merge(third, target)
    unmerge(third)

    assert not fresh(target).solved
    assert fresh(duplicate).solved


def test_a_duplicates_asker_cannot_decide_for_the_target(duplicate, target, solve, helper, merge):
    theirs = post_answer(author=helper, question=duplicate, body="For the duplicate.")
    merge(duplicate, solve(target))

    accept_answer(actor=duplicate.author, answer=theirs)
    with pytest.raises(PermissionDenied):
        unaccept_answer(actor=duplicate.author, answer=target.accepted_answer)

    assert (fresh(duplicate).accepted_answer, fresh(target).accepted_answer) == (
        theirs,
        target.accepted_answer,
    )


def test_the_duplicates_answer_stands_in_while_the_targets_is_deleted(
    duplicate, target, solve, helper, merge
):
    merge(solve(duplicate), solve(target))

    delete_post(actor=helper, post=target.accepted_answer)
    assert fresh(target).accepted_answer == duplicate.accepted_answer

    restore_post(actor=helper, post=target.accepted_answer)
    assert fresh(target).accepted_answer == target.accepted_answer


def test_an_acceptance_written_straight_to_the_row_outlasts_a_merge(duplicate, target, solve, merge, unmerge):
    solve(duplicate), solve(target)
    Question.objects.update(own_choice=None)
    merge(duplicate, target)
    accept_answer(actor=target.author, answer=duplicate.accepted_answer)

    unmerge(duplicate)

    assert fresh(target).accepted_answer == target.accepted_answer
    assert fresh(duplicate).accepted_answer == duplicate.accepted_answer


def test_a_duplicate_closed_on_its_tracker_does_not_solve_the_target(duplicate, target, merge):
    Question.objects.filter(pk=duplicate.pk).update(closed_as_completed=True)

    merge(duplicate, target)

    assert (fresh(duplicate).solved, fresh(target).solved) == (True, False)


def test_votes_count_one_a_person_with_imported_points_and_without_the_askers(
    duplicate, target, helper, merge
):
    Post.objects.filter(question=duplicate).update(score=10)
    for voter, question in [(helper, duplicate), (helper, target), (target.author, duplicate)]:
        cast_vote(voter=voter, post=question.opening, value=1)

    merge(duplicate, target)

    assert score_and_vote(helper, target) == (11, 1)


def test_a_vote_on_the_duplicate_is_changed_and_taken_back_on_the_target(
    duplicate, target, helper, merge, unmerge
):
    cast_vote(voter=helper, post=duplicate.opening, value=1)
    merge(duplicate, target)

    cast_vote(voter=helper, post=target.opening, value=-1)
    assert score_and_vote(helper, target) == (-1, -1)
    assert Event.objects.latest("pk").details == {"value": -1, "previous": 1}
    unmerge(duplicate)
    assert (score_and_vote(helper, duplicate), score_and_vote(helper, target)) == ((1, 1), (-1, -1))

    merge(duplicate, target)
    cast_vote(voter=helper, post=target.opening, value=0)
    assert score_and_vote(helper, target) == (0, 0)


@pytest.mark.parametrize("state", ["closed_at", "locked_at"])
def test_the_targets_state_governs_its_duplicates(state, duplicate, target, helper, merge, unmerge):
    Question.objects.filter(pk=target.pk).update(**{state: timezone.now()})
    merge(duplicate, target)

    with pytest.raises(PermissionDenied, match=state[:6]):
        post_answer(author=helper, question=duplicate, body="Too late.")

    unmerge(duplicate)
    assert post_answer(author=helper, question=duplicate, body="In time.").question == duplicate


def test_lists_count_a_duplicates_answers_and_votes(duplicate, target, third, helper, merge):
    post_answer(author=helper, question=duplicate, body="Try this.")
    cast_vote(voter=helper, post=duplicate.opening, value=1)

    merge(duplicate, target)

    rows = read_tab(Tab.NEWEST).rows
    assert [(row.question, row.answers, row.score) for row in rows] == [(third, 0, 0), (target, 1, 1)]
    assert [row.question for row in read_tab(Tab.UNANSWERED).rows] == [third]


def test_a_merge_neither_adds_to_nor_takes_from_a_members_solved_count(
    duplicate, target, third, solve, helper, merge
):
    merge(solve(duplicate), target)
    merge(solve(third), target)

    assert list(answered_by(helper.pk)) == list(answered_by(helper.pk, in_many=True)) == [target]
    assert accepted_answers_by(helper.pk).count() == 2

    delete_post(actor=target.author, post=target.opening)
    assert set(answered_by(helper.pk)) == set(answered_by(helper.pk, in_many=True)) == {duplicate, third}
    assert accepted_answers_by(helper.pk).count() == 2


def test_removing_the_samples_frees_the_questions_merged_with_them(ask, duplicate, target, solve, merge):
    author = User.objects.create_user("sample", kind=User.Kind.IMPORTED, source=SAMPLES, source_id="asker")
    sample = ask("Text", author=author)
    Question.objects.filter(pk=sample.pk).update(source=SAMPLES, source_id="one")
    merge(solve(duplicate), sample)
    merge(sample, target)

    assert remove_samples() == (1, 0)

    assert (fresh(duplicate).merged_root, fresh(duplicate).solved) == (None, True)
    assert not fresh(target).solved


@pytest.mark.parametrize("steps_before", [0, 2])
def test_a_tag_removed_along_a_chain_stays_removed(
    ask, target, third, moderator, merge, unmerge, steps_before
):
    first = last = ask("It fails.", tags=["wrong", "right"])
    for step in [*(ask("It fails.") for _ in range(steps_before)), target]:
        merge(last, step)
        last = step
    retag_question(actor=moderator, question=target, remove=["wrong"])

    assert preview_merge(fresh(target), fresh(third)).new_tags == ["right"]
    merge(target, third)
    assert tags_of(third) == ["right"]
    assert tag_counts() == [("right", 1)]
    assert not Question.objects.filter(tagged("wrong"), merged_into=None).exists()
    assert preview_merge(ask("It fails.", tags=["wrong"]), fresh(target)).new_tags == []

    unmerge(first)
    assert tags_of(first) == ["wrong", "right"]
