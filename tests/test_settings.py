"""The variables that an operator sets, and their page."""

import os
import re
import runpy
import subprocess
from importlib import import_module

import pytest
from celery import current_app
from django.conf import settings

from tests.forums import UNSTUCK
from tests.sandbox import CHECKOUT
from unstuck.api import conventions
from unstuck.home import SetupError
from unstuck.signing_in.recovery import RESETS
from unstuck.signing_in.second_factor import CODES
from unstuck.web import limits

PAGE = (CHECKOUT / "docs/settings.md").read_text()
NAMED_IN_CODE = re.compile(r'"((?:UNSTUCK|XDG)_[A-Z_]*[A-Z])"|(?:environ\.get|getenv|_variable)\("([A-Z_]+)"')
WRONG = {
    "UNSTUCK_URL": [
        "a.org",
        "https://a.org/forum",
        "https://a.org:port",
        "https://me@a.org",
        "https://[",
        "https://a.org?b",
    ],
    "UNSTUCK_ALLOWED_HOSTS": ["https://a.org", "a.org:8000"],
    "UNSTUCK_IMAGE_HOSTS": ["https://a.org", "a.org;script-src"],
    "UNSTUCK_NAME": ["Two\nlines"],
    "UNSTUCK_SECRET_KEY": ["hunter2\nolder"],
    "UNSTUCK_DEBUG": ["maybe"],
    "UNSTUCK_RATE_LIMITS": ["of"],
    "UNSTUCK_PROXIES": ["-1", "yes"],
    "UNSTUCK_WAITERS": ["1.5"],
    "UNSTUCK_WEBHOOK_ALLOW": ["10.1.2.3/8", "10.1.2", "http://chat.test", "chat.test:8065", "*"],
    "UNSTUCK_EMAIL_URL": ["mail.a.org", "smtps://a.org", "smtp://me:hunter2/x@a.org", "smtp://a.org:0"],
    "UNSTUCK_EMAIL_FROM": ["forum", "a@a.org, b@a.org", "a@a.org\nBcc: b"],
    "UNSTUCK_LOG_LEVEL": ["loud"],
    "UNSTUCK_PRIVATE": ["members"],
    "DATABASE_URL": ["mysql://me:hunter2@a.org/db"],
    "REDIS_URL": ["a.org:6379", "redis://a.org:port", "redis://["],
}


def load_settings():
    modules = sorted((CHECKOUT / "unstuck/settings").glob("[a-z]*.py"))
    return {name: value for module in modules for name, value in runpy.run_path(str(module)).items()}


def test_the_page_lists_exactly_the_variables_that_are_read(monkeypatch):
    looked_up, look_up = set(), type(os.environ).__getitem__  # some names are put together from parts
    monkeypatch.setattr(
        type(os.environ), "__getitem__", lambda *given: looked_up.add(given[1]) or look_up(*given)
    )
    load_settings()
    monkeypatch.undo()
    loaded = {name for name in looked_up if name.startswith("UNSTUCK_") or name.endswith("_URL")}
    files = [
        file for name in ("unstuck", "triage", "forum", "pastes") for file in (CHECKOUT / name).rglob("*.py")
    ]
    named = {"".join(found) for file in files for found in NAMED_IN_CODE.findall(file.read_text())}
    prefixes = {name for name in named if f"{name}_CLIENT_ID" in loaded}
    in_compose = set(re.findall(r"(?<!\$)\$\{(\w+)", (CHECKOUT / "docker-compose.yml").read_text()))

    listed = {
        name for cell in re.findall(r"(?m)^\| (`.*?) \|", PAGE) for name in re.findall("`([A-Z_]+)`", cell)
    }

    assert listed == (loaded | named | in_compose) - prefixes


def test_the_page_gives_each_limit_on_requests_as_the_code_has_it():
    pages = [rate for rate in vars(limits).values() if isinstance(rate, limits.Rate)]

    for rate in (*pages, CODES, RESETS):
        assert re.search(rf"(?im)^\| {rate.things}\b.* \| {rate.most} {rate.period_in_words} \|", PAGE), rate
    for member, address in (conventions.ORDINARY, conventions.COSTLY):
        assert f"| {member.most} a minute; {address.most} without a token |" in PAGE


@pytest.mark.parametrize(("name", "value"), [(name, value) for name in WRONG for value in WRONG[name]])
def test_a_wrong_value_is_refused_in_one_line_that_names_it(monkeypatch, name, value):
    monkeypatch.setenv(name, value)

    with pytest.raises(SetupError, match=name) as refusal:
        load_settings()

    assert not re.search("\n|hunter2", str(refusal.value))


def test_a_database_over_the_network_is_given_up_after_a_minutes_silence_unless_its_address_differs(
    monkeypatch,
):
    def patience(query):
        monkeypatch.setenv("DATABASE_URL", f"postgres://127.0.0.1/forum{query}")
        return str(load_settings()["DATABASES"]["default"]["OPTIONS"]["tcp_user_timeout"])

    assert (patience(""), patience("?tcp_user_timeout=0")) == ("60000", "0")


def test_every_scheduled_task_is_one_that_a_worker_knows():
    """The scheduler sends names, and would not notice."""
    modules = {task.rpartition(".")[0] for task in settings.CELERY_BEAT_SCHEDULE}
    for module in modules:
        import_module(module)

    assert modules <= set(settings.CELERY_IMPORTS)
    assert set(settings.CELERY_BEAT_SCHEDULE) <= set(current_app.tasks)


@pytest.mark.slow
@pytest.mark.parametrize("command", ["check", "web", "worker", "scheduler"])
def test_every_part_stops_with_that_line_alone(command):
    environment = os.environ | {"UNSTUCK_RATE_LIMITS": "of"}

    ended = subprocess.run([*UNSTUCK, command], env=environment, capture_output=True, text=True, timeout=120)

    assert (ended.returncode, ended.stderr) == (1, "UNSTUCK_RATE_LIMITS must be on or off, not 'of'.\n")


@pytest.mark.parametrize(
    ("url", "expected"),
    [
        ("smtp://a.org", ("a.org", 25, "", False, False)),
        ("smtp+tls://me%40a.org:$p%2Fw+@a.org", ("a.org", 587, "$p/w+", True, False)),
        ("smtp+ssl://me:pw@a.org:2465/", ("a.org", 2465, "pw", False, True)),
    ],
)
def test_a_mail_servers_address_says_how_to_reach_it(monkeypatch, url, expected):
    monkeypatch.setenv("UNSTUCK_EMAIL_URL", url)
    loaded = load_settings()

    assert (
        tuple(loaded[f"EMAIL_{name}"] for name in ("HOST", "PORT", "HOST_PASSWORD", "USE_TLS", "USE_SSL"))
        == expected
    )


def test_a_value_that_starts_with_a_dollar_is_taken_as_it_is(monkeypatch):
    value = "$not-the-name-of-a-variable"
    for name in ("METRICS_TOKEN", "OIDC_CLIENT_ID", "OIDC_CLIENT_SECRET", "OIDC_NAME", "SECRET_KEY"):
        monkeypatch.setenv(f"UNSTUCK_{name}", value)
    monkeypatch.setenv("UNSTUCK_OIDC_URL", "https://id.example.org")

    loaded = load_settings()

    assert (loaded["METRICS_TOKEN"], loaded["SECRET_KEY"]) == (value, value)
    assert [loaded["SIGN_IN_PROVIDERS"]["oidc"][part] for part in ("client_id", "secret", "name")] == [
        value
    ] * 3
