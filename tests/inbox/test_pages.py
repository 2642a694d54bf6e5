import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from forum.actions.editing import hide_post
from forum.actions.following import follow
from forum.actions.merging import merge_questions
from forum.actions.notifications import visit_thread
from forum.actions.posting import post_answer, post_comment
from forum.inbox.follows import is_following
from forum.inbox.reading import preferences_of
from forum.lists import PAGE_SIZE
from forum.models import Question, Tag
from tests.html import Document


def bell(reply):
    return next(each["aria-label"] for _, each in Document(reply).elements if each.get("class") == "bell")


@pytest.mark.parametrize("path", ["/inbox/", "/inbox/following/", "/accounts/notifications/"])
def test_a_visitor_is_asked_to_sign_in(client, db, path):
    assert client.get(path).url == f"/accounts/login/?next={path}"


def test_the_inbox_links_to_the_post_and_shows_text_as_text(notify, signed_in, answer, asker):
    Question.objects.update(title="<script>x</script>")
    notify()
    page = Document(signed_in(asker).get("/inbox/"))

    assert "helper answered your question · just now <script>x</script>" in page.words
    assert any(each.get("href", "").endswith(f"#post-{answer.pk}") for _, each in page.elements)


def test_opening_a_thread_reads_its_notifications_only(
    notify, signed_in, ask, answer, asker, helper, moderator
):
    merged, other = ask(title="Merged"), ask(title="Other")
    for question in (merged, other):
        post_answer(author=helper, question=question, body="Try this.")
    merge_questions(actor=moderator, duplicate=merged, target=answer.question)
    notify()
    client = signed_in(asker)

    assert bell(client.get("/questions/")) == "Inbox, 4 unread"
    assert bell(client.get(answer.get_absolute_url())) == "Inbox, 1 unread"
    assert bell(client.get("/questions/")) == "Inbox, 1 unread"


def test_an_ordinary_visit_costs_one_query(django_assert_num_queries, question, asker):
    with django_assert_num_queries(1):
        assert visit_thread(user=asker, question=question)


def test_marking_all_spares_what_came_since_and_what_is_anothers(notify, signed_in, answer, asker, helper):
    notify()
    seen = asker.notifications.get().pk
    post_comment(author=helper, parent=answer, body="Since.")
    notify()
    client = signed_in(asker)

    signed_in(helper).post("/inbox/read/", {"id": seen})
    assert bell(client.get("/inbox/")) == "Inbox, 2 unread"
    assert client.post("/inbox/read/?unread=1", {"up_to": seen}).url == "/inbox/?unread=1"
    page = client.get("/inbox/?unread=1")
    assert (bell(page), "answered" in Document(page).words) == ("Inbox, 1 unread", False)
    assert client.post("/inbox/read/", {"id": "x"}).status_code == 400
    assert client.post("/inbox/read/", {"id": 10**30}).status_code == 400


def test_the_inbox_is_right_before_the_worker_is(notify, signed_in, answer, asker, moderator):
    notify()
    hide_post(actor=moderator, post=answer)
    page = signed_in(asker).get("/inbox/")

    assert (bell(page), "Nothing yet" in Document(page).words) == ("Inbox", True)


def test_a_long_inbox_is_paged_at_the_cost_of_a_short_one(notify, settings, signed_in, answer, asker, helper):
    settings.RATE_LIMITS = False
    client = signed_in(asker)

    def look(path):
        notify()
        with CaptureQueriesContext(connection) as queries:
            return client.get(path), len(queries)

    _, short = look("/inbox/")
    for number in range(PAGE_SIZE):
        post_comment(author=helper, parent=answer, body=f"Thought {number}")
    page, long = look("/inbox/")
    older, _ = look(f"/inbox/?after={page.context['next_after']}")

    assert long == short <= 12
    assert [sentence for _, sentence in older.context["notifications"]] == ["helper answered your question"]


def test_the_buttons_follow_and_unfollow_threads_and_tags(signed_in, ask, outsider):
    question, client = ask(tags=["audio"]), signed_in(outsider)
    actions = {
        question: f"/questions/{question.pk}/-/follow/",
        Tag.objects.get(name="audio"): "/tags/audio/-/follow/",
    }

    for subject, action in actions.items():
        assert "Unfollow" not in Document(client.get(subject.get_absolute_url())).words
        assert "Unfollow" in Document(client.post(action, {"follow": "yes"}, follow=True)).words
        assert f"Unfollow {subject}" in Document(client.get("/inbox/following/")).words
        assert client.post(action, {"follow": "perhaps"}).status_code == 400
        assert client.post(action, {"follow": "no", "listed": ""}).url == "/inbox/following/"
        assert not is_following(outsider, subject)


def test_a_built_in_tag_can_be_followed_before_its_first_question(signed_in, outsider):
    client = signed_in(outsider)

    assert (
        "Unfollow" in Document(client.post("/tags/pytorch/-/follow/", {"follow": "yes"}, follow=True)).words
    )
    assert is_following(outsider, Tag.objects.get(name="torch"))


def test_a_hidden_thread_cannot_be_followed_and_is_not_listed(signed_in, question, outsider, moderator):
    follow(user=outsider, subject=question)
    hide_post(actor=moderator, post=question.opening)
    client = signed_in(outsider)

    assert client.post(f"/questions/{question.pk}/-/follow/", {"follow": "yes"}).status_code == 404
    assert question.title not in Document(client.get("/inbox/following/")).words


def test_preferences_are_saved_and_shown(signed_in, asker):
    choice = {"inbox": ["answer", "mention"], "email": ["mention", "nonsense"]}
    page = Document(signed_in(asker).post("/accounts/notifications/", choice, follow=True))

    ticked = {(each["name"], each["value"]) for _, each in page.elements if "checked" in each}
    assert ticked == {("inbox", "answer"), ("inbox", "mention"), ("email", "mention")}
    assert [each.kind for each in preferences_of(asker) if each.email] == ["mention"]
