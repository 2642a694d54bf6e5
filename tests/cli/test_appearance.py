import os
import subprocess
import sys
import termios

import pytest
from django.core.management import get_commands

from unstuck.cli.markdown import render
from unstuck.cli.mistakes import suggest
from unstuck.cli.screen import BOLD, Screen


@pytest.fixture
def narrow():
    ours, theirs = os.openpty()
    termios.tcsetwinsize(ours, (24, 30))
    with os.fdopen(ours), os.fdopen(theirs, "w") as stream:
        yield stream


@pytest.mark.parametrize(
    ("name", "value", "painted"),
    [("TERM", "xterm", "\x1b[1ma\x1b[0m"), ("TERM", "dumb", "a"), ("NO_COLOR", "1", "a")],
)
def test_a_terminal_gets_colour_unless_it_declines(narrow, monkeypatch, name, value, painted):
    monkeypatch.setenv(name, value)

    assert Screen(narrow).paint("a", BOLD) == painted


def test_markdown_is_wrapped_but_code_stays_whole(narrow, monkeypatch):
    markdown = (
        "Then please run `pip install a **b**` again.\n\n"
        "- See [it](https://a.test/b) for **more** on this\n- Or:\n\n"
        "```sh\nif a:\n\n    a_call_that_is_wider_than_the_screen()\n```"
    )
    assert "\x1b[36mpip install a **b**\x1b[0m" in render(markdown, Screen(narrow), indent="  ")
    monkeypatch.setenv("NO_COLOR", "1")

    assert render(markdown, Screen(narrow), indent="  ").split("\n") == [
        "  Then please run",
        "  `pip install a **b**` again.",
        "",
        "  - See it (https://a.test/b)",
        "    for more on this",
        "  - Or:",
        "",
        "      if a:",
        "",
        "          a_call_that_is_wider_than_the_screen()",
    ]


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("rnu", "run"),
        ("serach nccl", "search"),
        ("log-in", "login"),
        ("diagnose", "triage"),
        ("python a.py", "run -- python a.py"),
        ("a.py -v", "run -- python a.py -v"),
        ("a.log", "triage a.log"),
    ],
)
def test_a_mistyped_command_gets_a_suggestion(call, typed, meant):
    status, _, said = call(*typed.split())

    assert status == 2
    assert said.endswith(f"Did you mean `unstuck {meant}`?\n")


def test_none_of_djangos_commands_is_taken_for_a_mistake():
    assert [name for name in [*get_commands(), "help", "version"] if suggest(name, [])] == []


@pytest.mark.parametrize("command", ["run", "triage", "ask", "search", "login", "logout"])
def test_help_gives_examples(call, command):
    assert f"unstuck {command}" in call("help", command)[1].partition("examples:")[2]


def test_no_terminal_command_loads_django_or_celery():
    program = (
        "import sys; from unstuck.cli import ask, login, mistakes, search; import unstuck.cli.run.explaining;"
        "print({'django', 'celery', 'psycopg'} & set(sys.modules))"
    )

    assert subprocess.check_output([sys.executable, "-c", program]) == b"set()\n"
