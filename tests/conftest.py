import hypothesis
import pytest
from django.conf import settings
from django.core.management import call_command
from django.test import Client
from django.utils import timezone
from rest_framework.test import APIClient

from forum.actions.accepting import accept_answer
from forum.actions.posting import ask_question, post_answer
from forum.actions.tokens import issue_token
from forum.models import User
from tests import texts
from tests.sandbox import MODEL
from triage.analysis import analyse_post, due_posts
from triage.similar.download import download
from triage.similar.embedding import find_network
from triage.similar.neighbours import compare, uncompared
from unstuck.home import Home
from unstuck.stack import postgres, programs, redis
from unstuck.stack.supervisor import supervise

# The same examples on every run, however slow the machine.
hypothesis.settings.register_profile(
    "steady", derandomize=True, deadline=None, suppress_health_check=[hypothesis.HealthCheck.too_slow]
)
hypothesis.settings.load_profile("steady")


def pytest_addoption(parser):
    parser.addoption("--slow", action="store_true", help="also run the tests marked slow")


def pytest_collection_modifyitems(config, items):
    if not config.getoption("--slow"):
        config.hook.pytest_deselected(items=[item for item in items if item.get_closest_marker("slow")])
        items[:] = [item for item in items if not item.get_closest_marker("slow")]


@pytest.fixture(scope="session")
def installed_programs():
    folder = Home.locate().programs
    if not programs.are_installed(folder):
        programs.install(folder)
    if find_network(MODEL) is None:
        download(MODEL, seconds=300)
    return folder


@pytest.fixture(scope="session")
def django_db_modify_db_settings(installed_programs):
    """pytest-django waits for this before it makes the test database."""
    settings.PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
    call_command("collectstatic", interactive=False, verbosity=0)
    home = Home.locate()
    with supervise(home) as supervisor:
        postgres.start(home, supervisor)
        redis.start(home, supervisor)
        yield


@pytest.fixture(autouse=True)
def unlimited(settings):
    """The tests of the limits turn them on again."""
    settings.RATE_LIMITS = False


def _member(name, **fields):
    return User.objects.create_user(name, texts.PASSWORD, email=f"{name}@example.org", **fields)


@pytest.fixture
def asker(db):
    return _member("asker")


@pytest.fixture
def helper(db):
    return _member("helper")


@pytest.fixture
def outsider(db):
    return _member("outsider")


@pytest.fixture
def moderator(db):
    return _member("moderator", role=User.Role.MODERATOR)


@pytest.fixture
def admin(db):
    return _member("admin", role=User.Role.ADMIN)


@pytest.fixture
def api(db):
    def client_for(user=None, scopes=("read", "write")):
        client = APIClient()
        client.default_format = "json"
        if user:
            client.credentials(HTTP_AUTHORIZATION=f"Bearer {issue_token(owner=user, scopes=scopes)}")
            user.tokens.update(last_used_at=timezone.now())  # or its first request would write that
        return client

    return client_for


@pytest.fixture
def signed_in():
    def client_for(user):
        client = Client()
        client.force_login(user)
        return client

    return client_for


@pytest.fixture
def work(db):
    """Does what the worker would. The journeys and outage tests use the real one."""

    def analyse_all():
        for post_id in [*due_posts(), *due_posts(urgent=False)]:
            analyse_post(post_id)
        for question_id in uncompared():
            compare(question_id)

    return analyse_all


@pytest.fixture
def ask(asker):
    def ask(body=texts.SHAPE_ERROR, title="My model fails on the first batch", **options):
        return ask_question(**{"author": asker, "title": title, "body": body, **options})

    return ask


@pytest.fixture
def solve(helper):
    def solve(question, body="Change the layer's size."):
        accept_answer(actor=question.author, answer=post_answer(author=helper, question=question, body=body))
        question.refresh_from_db()
        return question

    return solve


@pytest.fixture
def question(ask):
    return ask()


@pytest.fixture
def answer(question, helper):
    return post_answer(author=helper, question=question, body="Change the layer's size.")
