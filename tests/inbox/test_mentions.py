import pytest

from forum.actions.editing import edit_post, render_again
from forum.actions.leaving import leave_forum
from forum.actions.posting import post_answer
from forum.markup.posts import render_post
from forum.mentions import MOST_MENTIONS, link_mentions, mentioned_in
from forum.models import Notification, Post, User
from tests.html import Document
from triage.refreshing import refresh_for


@pytest.fixture
def torch(db):
    """Members whose names are also what code says."""
    for name in ("tf", "torch.no_grad", "types", "1.2"):
        User.objects.create_user(name)
    return User.objects.create_user("torch")


@pytest.mark.parametrize(
    "text",
    [
        "@torch",
        "Thanks, @Torch.",
        "cc @torch, @torch!",
        "(@torch knows)",
        "**@torch**: look",
        "Is @torch's fix in?",
        "- ask @torch\n- or don't",
        "> they said\n\n@torch is that so?",
        "```\ncode\n```\nAny idea, @torch?",
        '[docs](https://example.org "a > b") and @torch',
    ],
)
def test_a_name_in_prose_links_to_its_profile(torch, text):
    plain = render_post(text)
    html = link_mentions(plain)

    assert mentioned_in(html) == [torch.pk]
    assert 'href="/users/torch/"' in html
    assert Document(html).text == Document(plain).text


@pytest.mark.parametrize(
    "text",
    [
        "I put @torch.no_grad() on it",
        "Wrap it in @tf.function and retry",
        "Wrap it in @torch.compile.",
        "ssh user@torch fails",
        "Write to me@torch.org",
        "I installed pkg@1.2 and `pkg`@torch",
        "Install @types/node",
        "Use `@torch` there",
        "```\n@torch\n```",
        "Like so:\n\n    @torch\n    pass",
        "@torch\ndef f(): pass",
        "> @torch said so",
        "> - and\n>   @torch too",
        "https://example.org/@torch and [@torch](https://example.org)",
        '![a @torch b](https://example.org/a.png "x > @torch y")',
        'Traceback (most recent call last):\n  File "a.py", line 1, in f\n    @torch\nOSError: @torch no',
        "2024-05-01 10:00:01 INFO start @torch\n2024-05-01 10:00:02 ERROR stop @torch",
        '<a class="mention" data-user="1" href="/users/torch/">x</a>',
        "@torchvision and @torché and @nobody",
    ],
)
def test_code_logs_addresses_and_quotes_mention_nobody(torch, text):
    html = link_mentions(render_post(text))

    assert mentioned_in(html) == []
    assert html == render_post(text)


def test_only_accounts_with_someone_behind_them_are_linked(db):
    kinds = (User.Kind.IMPORTED, User.Kind.DELETED, User.Kind.BOT)
    *_, bot = (User.objects.create_user(kind.value, kind=kind) for kind in kinds)

    assert mentioned_in(link_mentions(render_post("@imported @deleted @bot"))) == [bot.pk]


def test_a_mention_added_by_an_edit_tells_once(heard, answer, helper, outsider):
    assert heard(outsider) == []
    for body in ("Ask @outsider and @helper.", "Ask nobody.", "Do ask @outsider."):
        edit_post(editor=helper, post=answer, body=body)
        assert heard(outsider) == ["helper mentioned you"]
    assert heard(helper) == []


def test_the_cap_holds_across_edits(notify, crowd, question, helper):
    names = [f"@{user.username}" for user in crowd(30)]
    answer = post_answer(author=helper, question=question, body="Hello " + ", ".join(names))
    assert len(mentioned_in(answer.body_html)) == MOST_MENTIONS
    notify()
    edit_post(editor=helper, post=answer, body="Hello " + ", ".join(names[20:]))
    notify()

    assert Notification.objects.filter(kind="mention").count() == MOST_MENTIONS


def test_an_imported_post_mentions_nobody_even_when_edited(heard, notify, answer, outsider, moderator):
    notify()
    Post.objects.filter(pk=answer.pk).update(source="elsewhere", source_id="1")
    answer.refresh_from_db()
    render_again(edit_post(editor=moderator, post=answer, body="As @outsider wrote there."))
    answer.refresh_from_db()

    assert mentioned_in(answer.body_html) == []
    assert heard(outsider) == []


def test_a_mention_does_not_pass_to_whoever_takes_the_name_next(work, question, helper, outsider):
    answer = post_answer(author=helper, question=question, body="Ask @outsider or @asker.")
    leave_forum(user=outsider, erase_posts=False)
    User.objects.create_user("outsider")

    work()
    refresh_for(60)

    answer.refresh_from_db()
    assert mentioned_in(answer.body_html) == [question.author_id]
    assert "Ask @outsider or" in answer.body_html
