import io
import json
from dataclasses import dataclass

import pytest
from django.core.management import CommandError, call_command

from triage import backlog


@dataclass
class Result:
    status: int
    output: str
    errors: str


@pytest.fixture
def run_import(db, monkeypatch):
    """Triage takes most of an import's time, so only a test that asks for it waits for it."""
    work_off = backlog.work_off

    def run(*arguments, triage=False):
        monkeypatch.setattr(backlog, "work_off", work_off if triage else list)
        output, errors, status = io.StringIO(), io.StringIO(), 0
        try:
            call_command("import", *map(str, arguments), stdout=output, stderr=errors)
        except CommandError as error:
            errors.write(str(error))
            status = error.returncode
        return Result(status, output.getvalue(), errors.getvalue())

    return run


@pytest.fixture
def save(tmp_path):
    """Writes text or bytes as they are, and anything else as JSON."""

    def save(name, content):
        if not isinstance(content, str | bytes):
            content = json.dumps(content, indent=2)
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    return save


@pytest.fixture
def import_threads(run_import, save):
    def import_threads(*records, name="threads.jsonl", options=(), triage=False):
        return run_import(
            save(name, "".join(f"{json.dumps(record)}\n" for record in records)), *options, triage=triage
        )

    return import_threads
