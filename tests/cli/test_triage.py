import json
import os
import shlex
import subprocess
import sys

import pytest

from tests import texts
from tests.forums import UNSTUCK


def triage(*arguments, given=b"", **environment):
    command = [*UNSTUCK, "triage", *arguments]
    return subprocess.run(command, input=given, capture_output=True, env=os.environ | environment)


def test_standard_input_gets_a_readable_diagnosis_with_no_colour_in_a_pipe():
    output = triage(given=texts.SHAPE_ERROR.encode()).stdout.decode()

    assert output.startswith("RuntimeError: mat1 and mat2")
    assert "at /srv/app/train.py:41" in output
    assert "expects 256 features and gets 512" in output
    assert "\x1b" not in output


@pytest.mark.parametrize(("given", "is_told"), [("Epoch 1", True), ("", True), ("KeyError: 1", False)])
def test_a_pipe_with_no_error_in_it_gets_a_word_about_standard_error(call, given, is_told):
    status, _, said = call("triage", given=given)

    assert (status, "2>&1 | unstuck triage" in said) == (0, is_told)


def test_json_has_one_line_for_each_file_even_one_that_cannot_be_read(tmp_path):
    (tmp_path / "a").write_text(texts.SHAPE_ERROR)
    (tmp_path / "c").write_text(texts.MISSING_MODULE)

    done = triage("--json", *(tmp_path / name for name in "abc"))

    first, second, third = map(json.loads, done.stdout.splitlines())
    assert (first["error"]["type"], third["error"]["type"]) == ("RuntimeError", "ModuleNotFoundError")
    assert second == {"unreadable": "No such file or directory"}
    assert done.returncode == 1
    assert done.stderr.decode() == f"{tmp_path / 'b'}: No such file or directory\n"


def test_every_encoding_gives_the_same_report(tmp_path):
    text = texts.MISSING_MODULE.replace("/srv/app", "/srv/données").replace("'cv2'", "‘cv2’")
    files = []
    for encoding in ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "cp1252"):
        files.append(tmp_path / encoding)
        files[-1].write_text(text, encoding=encoding, newline="\n" if encoding == "utf-8" else "\r\n")

    reports = triage("--json", *files).stdout.splitlines()

    assert len(reports) == len(files)
    assert len(set(reports)) == 1
    assert json.loads(reports[0])["error"]["frames"][0]["file"] == "/srv/données/serve.py"


@pytest.mark.parametrize("options", [[], ["--json"]])
def test_a_secret_is_not_printed_and_its_owner_is_told(options):
    done = triage(*options, given=f"OSError: bad token {texts.HUGGING_FACE_TOKEN}".encode())

    assert b"bad token" in done.stdout
    assert texts.HUGGING_FACE_TOKEN.encode() not in done.stdout
    assert done.stderr.startswith(b"Standard input holds a secret (Hugging Face token). Revoke it")


def test_pasted_text_cannot_steer_or_break_the_terminal():
    done = triage(given="ValueError: bad \x07\x9b2J value → here".encode(), PYTHONIOENCODING="ascii")

    assert done.returncode == 0
    assert done.stdout.decode("ascii").replace("\n", "").isprintable()


def test_it_loads_neither_django_nor_celery_and_writes_nothing(tmp_path):
    program = (
        "import sys; from unstuck.cli import main; sys.argv[1:] = ['triage']; main();"
        "print({'django', 'celery', 'psycopg'} & set(sys.modules))"
    )
    environment = os.environ | {"UNSTUCK_HOME": str(tmp_path / "home")}

    output = subprocess.check_output(
        [sys.executable, "-c", program], input="Killed", text=True, env=environment
    )

    assert output.endswith("set()\n")
    assert not (tmp_path / "home").exists()


@pytest.mark.parametrize(
    ("ending", "status", "said"),
    [
        ("> /dev/full", 1, "Cannot write the output: No space left on device.\n"),
        ("--json > /dev/full", 1, "Cannot write the output: No space left on device.\n"),
        (">&-", 0, ""),
    ],
)
def test_an_output_that_is_full_or_closed_brings_no_traceback(ending, status, said, monkeypatch):
    monkeypatch.delenv("PYTHONUNBUFFERED", raising=False)
    line = f"{shlex.join([*UNSTUCK, 'triage'])} {ending}"

    done = subprocess.run(line, shell=True, input="KeyError: 1", capture_output=True, text=True)

    assert (done.returncode, done.stderr) == (status, said)
