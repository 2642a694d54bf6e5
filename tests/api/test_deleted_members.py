"""A deleted account keeps a made-up username, which would tie its posts together."""

from forum.actions.editing import edit_post
from forum.actions.merging import merge_questions
from forum.actions.posting import post_answer, post_comment
from forum.tasks import notify
from tests.order.database import fresh
from unstuck.personal_data.deletion import delete_account


def test_only_moderators_are_told_a_deleted_members_username(api, ask, question, asker, moderator, admin):
    answer = post_answer(author=moderator, question=question, body="Resize it.")
    post_comment(author=moderator, parent=answer, body="The first layer.")
    edit_post(editor=moderator, post=answer, body="Resize the layer.")
    merge_questions(actor=moderator, duplicate=ask(author=moderator), target=question)
    ask(author=moderator, title="Their own")
    notify()
    delete_account(user=moderator, erase_posts=False)
    username = fresh(moderator).username
    routes = ["questions/", f"questions/{question.pk}/", f"answers/{answer.pk}/revisions/", "changes/"]

    def naming(client, routes):
        return [route for route in routes if username in client.get(f"/api/v1/{route}").text]

    assert naming(api(admin, ["read", "moderate"]), routes) == routes
    assert naming(api(), routes) == naming(api(asker), routes) == []
    assert {each["actor"] for each in api(asker).get("/api/v1/notifications/").json()["results"]} == {None}
