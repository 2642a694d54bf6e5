"""Makes and opens a release's forum from outside. No worker runs, since it would clear away what is old."""

import json

from tests.forums import Forum
from tests.releases import reading
from tests.sandbox import CHECKOUT

CALL = """
import json, pathlib, {module}
file = pathlib.Path("call.json")
file.write_text(json.dumps({module}.{name}(*json.loads(file.read_text()))))
"""


def new_forum():
    settings = {"UNSTUCK_URL": f"http://{reading.HOST}", "UNSTUCK_WEBHOOK_ALLOW": "127.0.0.1"}
    return Forum(PYTHONPATH=str(CHECKOUT), **settings)


def call(forum, function, *arguments):
    """Runs a function in a Django of that forum's. What it takes and gives is JSON."""
    file = forum.folder / "call.json"
    file.write_text(json.dumps(arguments))
    succeed(forum, "shell", "-c", CALL.format(module=function.__module__, name=function.__name__))
    return json.loads(file.read_text())


def succeed(forum, *arguments):
    done = forum.run(*arguments)
    assert done.returncode == 0, done.stderr
    return done


def read_release(backup, plan):
    """Restores it into an empty home, upgrades it, and makes the plan's requests."""
    with new_forum() as forum:
        succeed(forum, "restore", backup)
        succeed(forum, "prepare")
        return call(forum, reading.read, plan)
