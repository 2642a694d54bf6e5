from forum.actions.editing import delete_post, hide_post, restore_post
from forum.actions.spam import remove_spam
from forum.inbox.reading import inbox_of


def test_an_author_hears_why_a_post_was_hidden_and_not_by_whom(api, post_office, answer, helper, moderator):
    hide_post(actor=moderator, post=answer, reason="Off topic")

    (letter,) = post_office()
    (notice,) = api(helper).get("/api/v1/notifications/").json()["results"]

    assert letter.to == [helper.email]
    assert letter.body.startswith("A moderator hid your answer (“Off topic”):")
    assert (notice["kind"], notice["actor"], notice["post"]) == ("hidden", None, answer.pk)


def test_the_notice_goes_with_a_restoring_and_a_second_hiding_is_news(heard, question, asker, moderator):
    hide_post(actor=moderator, post=question.opening, reason="Rude")
    assert heard(asker) == ["A moderator hid your question (“Rude”)"]

    restore_post(actor=moderator, post=question.opening)
    assert heard(asker) == []

    hide_post(actor=moderator, post=question.opening)
    assert heard(asker) == ["A moderator hid your question"]


def test_the_notice_does_not_give_away_the_title_of_a_deleted_thread(heard, answer, asker, helper, moderator):
    hide_post(actor=moderator, post=answer)
    delete_post(actor=asker, post=answer.question.opening)

    assert heard(helper) == []


def test_a_spammer_is_not_mailed_post_by_post(post_office, answer, helper, moderator):
    remove_spam(actor=moderator, member=helper)

    assert post_office() == []
    assert not inbox_of(helper).exists()
