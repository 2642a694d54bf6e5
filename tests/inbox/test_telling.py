from datetime import timedelta

import pytest
from django.db import connection
from django.db.models import F
from django.test.utils import CaptureQueriesContext

from forum.actions.accepting import accept_answer, unaccept_answer
from forum.actions.editing import delete_post, edit_post, hide_post, restore_post
from forum.actions.following import follow, unfollow
from forum.actions.leaving import leave_forum
from forum.actions.merging import merge_questions, unmerge_question
from forum.actions.notifications import set_preference
from forum.actions.posting import post_answer, post_comment
from forum.actions.samples import load_samples, remove_samples
from forum.actions.spam import remove_spam, restore_spam
from forum.inbox.events import act_on
from forum.inbox.follows import followed_threads, is_following
from forum.models import Event, Follow, Notification, Question, Tag

ANSWERED = "helper answered your question"
TAGGED = "asker asked a question with a tag that you follow"


@pytest.fixture
def torch(outsider):
    tag, _ = Tag.objects.get_or_create(name="torch")
    follow(user=outsider, subject=tag)
    return tag


def test_askers_and_repliers_hear_of_each_other_and_never_of_themselves(
    heard, answer, asker, helper, outsider
):
    post_comment(author=asker, parent=answer, body="Which layer?")
    accept_answer(actor=asker, answer=answer)

    assert heard(asker) == [ANSWERED]
    assert heard(helper) == ["asker commented in a thread", "asker accepted your answer"]
    assert heard(outsider) == []


def test_unfollowing_outlasts_a_later_reply(heard, question, answer, asker, helper):
    unfollow(user=helper, subject=question)
    post_comment(author=helper, parent=answer, body="One more thing.")
    post_comment(author=asker, parent=answer, body="Thanks.")
    assert heard(helper) == []

    accept_answer(actor=asker, answer=answer)
    assert heard(helper) == ["asker accepted your answer"]


def test_a_follower_hears_only_of_what_came_after(heard, question, answer, asker, outsider):
    follow(user=outsider, subject=question)
    accept_answer(actor=asker, answer=answer)

    assert heard(outsider) == ["asker accepted an answer"]


def test_several_reasons_make_one_notification_and_a_muted_one_gives_way(heard, question, asker, helper):
    post_answer(author=helper, question=question, body="@asker try this.")
    assert heard(asker) == ["helper mentioned you"]

    set_preference(user=asker, kind="mention", inbox=False, email=False)
    post_answer(author=helper, question=question, body="@asker or this.")
    assert heard(asker) == ["helper mentioned you", ANSWERED]


def test_acting_on_every_event_again_changes_nothing(heard, ask, torch, solve, asker, helper, outsider):
    solve(ask(tags=["torch"]), body="As @outsider says.")
    before = [heard(user) for user in (asker, helper, outsider)]
    for event in Event.objects.all():
        act_on(event)

    assert [heard(user) for user in (asker, helper, outsider)] == before
    assert all(before)


def test_an_acceptance_shows_only_while_it_stands_and_toggling_tells_once(heard, answer, asker, helper):
    for _ in range(2):
        accept_answer(actor=asker, answer=answer)
        assert heard(helper) == ["asker accepted your answer"]
        unaccept_answer(actor=asker, answer=answer)
        assert heard(helper) == []


def test_a_hidden_post_vanishes_with_its_comments_and_returns(heard, answer, asker, outsider, moderator):
    follow(user=moderator, subject=answer.question)
    post_comment(author=outsider, parent=answer, body="Agreed.")
    before = heard(asker), heard(moderator)

    hide_post(actor=moderator, post=answer)
    assert (heard(asker), heard(moderator)) == ([], [])
    restore_post(actor=moderator, post=answer)
    assert (heard(asker), heard(moderator)) == before
    assert len(before[0]) == 2


def test_removed_spam_vanishes_and_restored_spam_returns(heard, answer, asker, helper, moderator):
    assert heard(asker) == [ANSWERED]
    remove_spam(actor=moderator, member=helper)
    assert heard(asker) == []
    restore_spam(actor=moderator, member=helper)
    assert heard(asker) == [ANSWERED]


def test_posts_erased_with_an_account_vanish(heard, answer, asker, helper):
    assert heard(asker) == [ANSWERED]
    leave_forum(user=helper, erase_posts=True)
    assert heard(asker) == []


def test_a_merge_joins_followers_and_undoing_it_parts_them(heard, ask, question, helper, outsider, moderator):
    duplicate = ask(author=outsider, title="The same")
    follows = list(Follow.objects.values())
    merge_questions(actor=moderator, duplicate=duplicate, target=question)
    assert list(followed_threads(outsider)) == [question]
    post_answer(author=helper, question=question, body="While merged.")
    assert heard(outsider) == [
        f"moderator merged your question into “{question.title}”",
        "helper answered a question",
    ]

    unmerge_question(actor=moderator, duplicate=duplicate)
    post_answer(author=helper, question=question, body="Afterwards.")
    assert heard(outsider)[2:] == ["moderator undid the merge of your question"]
    assert list(Follow.objects.exclude(user=helper).values()) == follows


def test_unfollowing_a_merged_thread_leaves_all_of_it(ask, question, outsider, moderator):
    merge_questions(actor=moderator, duplicate=ask(author=outsider, title="The same"), target=question)
    assert is_following(outsider, question)
    unfollow(user=outsider, subject=question)
    post_answer(author=outsider, question=question, body="A last word.")

    assert not is_following(outsider, question)


def test_a_tags_follower_hears_once_whoever_added_the_tag(heard, work, ask, torch, asker, outsider):
    by_triage = ask()
    assert heard(outsider) == []
    work()
    assert heard(outsider) == [TAGGED]

    ask(title="Tagged by its asker too", tags=["torch"])
    edit_post(editor=asker, post=by_triage.opening, body=by_triage.opening.body + "\n\nAny idea?")
    work()
    assert heard(outsider) == [TAGGED, TAGGED]


def test_a_mentioned_follower_of_its_tag_hears_of_a_question_once(heard, work, ask, torch, outsider):
    ask(body="@outsider, any idea?", tags=["torch"])
    work()

    assert heard(outsider) == ["asker mentioned you"]


def test_old_imported_sample_and_ones_own_questions_are_no_news(heard, work, ask, torch, outsider):
    old, imported, _ = ask(title="Old"), ask(title="Imported"), ask(author=outsider)
    Question.objects.filter(pk=old.pk).update(created_at=F("created_at") - timedelta(days=30))
    Follow.objects.update(since=F("since") - timedelta(days=60))
    Question.objects.filter(pk=imported.pk).update(source="elsewhere", source_id="1")
    load_samples()
    work()

    assert heard(outsider) == []
    assert not Notification.objects.exists()


def test_a_deleted_thread_takes_its_notifications_along(heard, ask, torch, asker, outsider):
    question = ask(tags=["torch"])
    assert heard(outsider) == [TAGGED]
    delete_post(actor=asker, post=question.opening)
    assert heard(outsider) == []


def test_a_thousand_followers_cost_posting_nothing_and_are_told_in_batches(
    notify, crowd, question, answer, helper
):
    def queries():
        notify()
        with CaptureQueriesContext(connection) as posting:
            post_answer(author=helper, question=question, body="Another thought.")
        with CaptureQueriesContext(connection) as telling:
            notify()
        return len(posting), len(telling)

    posting_alone, _ = queries()
    people = crowd(999)
    Follow.objects.bulk_create(Follow(user=user, question=question) for user in people)

    posting, telling = queries()
    assert posting == posting_alone
    assert telling < 100
    assert Notification.objects.filter(user__in=people, user__unread=1).count() == 999


def test_removing_the_samples_takes_their_notifications_off_the_bell(heard, helper, outsider):
    load_samples()
    post_answer(author=helper, question=Question.objects.first(), body="Ask @outsider.")
    assert heard(outsider) == ["helper mentioned you"]

    remove_samples()

    assert heard(outsider) == []


def test_the_count_of_unread_notifications_has_a_ceiling(monkeypatch, question, helper, asker, notify):
    monkeypatch.setattr("forum.inbox.reading.MOST_COUNTED", 2)
    for number in range(3):
        post_answer(author=helper, question=question, body=f"Try {number}.")

    notify()
    asker.refresh_from_db()

    assert (asker.notifications.count(), asker.unread) == (3, 2)
