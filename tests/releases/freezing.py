"""Makes a release's folder. `scripts/freeze-release` runs this."""

import json
import shutil
import subprocess
import tomllib
from importlib.metadata import version
from zipfile import ZipFile

from tests.releases import FOLDER, recording
from tests.releases.compatibility import without_prose
from tests.releases.driving import call, new_forum, read_release, succeed
from tests.releases.interfaces import interfaces
from tests.sandbox import CHECKOUT, MODEL, ROOT, new_folder
from unstuck.api.schema.document import read_schema
from unstuck.home import Home
from unstuck.stack import postgres, programs, redis
from unstuck.stack.supervisor import supervise


def freeze():
    release = tomllib.loads((CHECKOUT / "pyproject.toml").read_text())["project"]["version"]
    if version("unstuck") != release:
        raise SystemExit(f"pyproject.toml says {release}, but {version('unstuck')} is installed.")
    if subprocess.check_output(["git", "tag", "--list", release, f"v{release}"], cwd=CHECKOUT):
        raise SystemExit(f"{release} is released, so its promises stand. Raise the version first.")
    draft = new_folder()
    plan = _make_forum(draft / "forum.zip")
    read = read_release(draft / "forum.zip", plan)
    replies = list(zip(plan["requests"], read["replies"], strict=True))
    if failed := [request["path"] for request, reply in replies if not recording.is_sound(request, reply)]:
        raise SystemExit(f"These cannot be read: {', '.join(failed)}")
    plan["requests"] = [recording.expectation(request, reply) for request, reply in replies]
    files = {"expected": plan, "openapi": without_prose(read_schema()), "interfaces": interfaces()}
    for name, content in files.items():
        (draft / f"{name}.json").write_text(f"{_as_lines(content)}\n")
    shutil.rmtree(FOLDER / release, ignore_errors=True)
    shutil.copytree(draft, FOLDER / release, copy_function=shutil.copyfile)
    (FOLDER / release).chmod(0o755)
    print(f"Wrote {(FOLDER / release).relative_to(CHECKOUT)}")


def _make_forum(backup):
    programs.provide(Home.locate(), print)
    with new_forum() as forum, supervise(forum.home) as supervisor:
        postgres.start(forum.home, supervisor)
        redis.start(forum.home, supervisor)
        succeed(forum, "prepare")
        filled = call(forum, recording.fill_and_plan)
        succeed(forum, "backup", backup)
    if filled["empty"]:
        raise SystemExit(f"Give these tables rows in filling.py: {', '.join(filled['empty'])}")
    with ZipFile(backup) as archive:
        sql = archive.read("database.sql").decode()
    if found := [str(folder) for folder in (CHECKOUT, ROOT, MODEL) if f"{folder}/" in sql]:
        raise SystemExit(f"The database holds a path of this machine: {found[0]}")
    return filled["plan"]


def _as_lines(value, depth=0):
    """A line for each request, operation or flag: short, and readable in a diff."""
    if depth == 3 or not value or not isinstance(value, dict | list):
        return json.dumps(value, ensure_ascii=False)
    if isinstance(value, list):
        lines, ends = [json.dumps(each, ensure_ascii=False) for each in value], "[]"
    else:
        lines, ends = (
            [f"{json.dumps(key)}: {_as_lines(each, depth + 1)}" for key, each in value.items()],
            "{}",
        )
    inner = ",\n".join(f"{'  ' * (depth + 1)}{line}" for line in lines)
    return f"{ends[0]}\n{inner}\n{'  ' * depth}{ends[1]}"
