"""docs/api.md is run as written, on an empty forum. The block after each `curl` is part of what it prints."""

import json
import os
import re
import subprocess
import sys
from itertools import pairwise
from pathlib import Path

import pytest

from tests.forums import Forum
from tests.sandbox import CHECKOUT

GUIDE = (CHECKOUT / "docs/api.md").read_text()
ADDRESS = "http://127.0.0.1:8000"
BLOCK = re.compile(r"^```(\w+)\n(.*?)^```$", re.MULTILINE | re.DOTALL)
END = "-- end of step --"


def steps_of(guide):
    """Each block of commands, with the language and text of the block after it."""
    blocks = BLOCK.findall(guide)
    return [(text, *after) for (language, text), after in pairwise(blocks) if language == "sh"]


def cut_to(shown, given):
    """`given`, without the fields that the guide leaves out."""
    if isinstance(shown, dict) and isinstance(given, dict):
        return {name: cut_to(shown[name], value) for name, value in given.items() if name in shown}
    if isinstance(shown, list) and isinstance(given, list) and len(shown) == len(given):
        return [cut_to(*pair) for pair in zip(shown, given, strict=True)]
    return given


def test_every_curl_in_the_guide_shows_what_it_gives():
    checked = [command for command, language, _ in steps_of(GUIDE) if language != "sh"]

    assert [command.count("curl ") for command in checked] == [1] * GUIDE.count("curl ")
    assert len(checked) > 10


@pytest.mark.slow
def test_the_guides_commands_give_what_it_shows(installed_programs):
    with Forum() as forum:
        steps = steps_of(GUIDE.replace(ADDRESS, forum.start().url))
        script = "".join(f"{command}echo '{END}'\n" for command, _, _ in steps)
        path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
        environment = forum.environment | {"PATH": path, "no_proxy": "127.0.0.1"}
        run = subprocess.run(["bash", "-eu"], input=script, env=environment, capture_output=True, text=True)

    assert run.returncode == 0, run.stderr
    for (command, language, shown), printed in zip(steps, run.stdout.split(f"{END}\n")[:-1], strict=True):
        if language == "json":
            assert cut_to(json.loads(shown), json.loads(printed)) == json.loads(shown), command + printed
        elif language != "sh":
            assert shown.strip() in printed, command
