"""A file that is not a whole backup is refused in a line, before anything is touched."""

import json
from datetime import UTC, datetime, timedelta
from io import BytesIO, StringIO
from zipfile import ZipFile

import pytest
from django.core.management import call_command

from unstuck.backups import archive
from unstuck.backups.upgrading import drop_old_backups
from unstuck.home import Home, SetupError

MEMBERS = {"database.sql": b"SELECT 1;\n" * 50, "uploads/a.png": b"an image", "secret-key": b"a key"}
TIME = datetime(2026, 3, 1, 12, tzinfo=UTC)


def write(path, members=MEMBERS, migrations=("forum.0001_initial",), time=TIME):
    with path.open("wb") as file, archive.writing(file) as writer:
        for name, content in members.items():
            writer.add(name, BytesIO(content))
        writer.finish(time=time, postgres=18, migrations=list(migrations))
    return path


def rewrite(path, members=None, **fields):
    """A sound ZIP file with other members, or other fields in its manifest. None takes a member out."""
    with ZipFile(path) as old:
        kept = {name: old.read(name) for name in old.namelist()}
    kept["manifest.json"] = json.dumps(json.loads(kept["manifest.json"]) | fields)
    with ZipFile(path, "w") as new:
        for name, content in (kept | (members or {})).items():
            if content is not None:
                new.writestr(name, content)
    return path


@pytest.fixture
def backup(tmp_path):
    return write(tmp_path / "backup.zip")


@pytest.fixture
def refusal(tmp_path, monkeypatch):
    monkeypatch.setenv("UNSTUCK_HOME", str(tmp_path / "home"))

    def refusal(path):
        with pytest.raises(SetupError) as raised:
            call_command("restore", path, replace=True)
        assert not (tmp_path / "home").exists()
        [line] = str(raised.value).splitlines()
        return line.replace(str(path), "FILE")

    return refusal


def test_a_whole_backup_passes_the_check(backup):
    call_command("restore", backup, check=True, stdout=(output := StringIO()))

    assert output.getvalue().startswith(f"{backup} is whole. It is the backup of 2026-03-01 12:00 UTC")


@pytest.mark.parametrize("kept", [0.1, 0.5, 0.999])
def test_a_truncated_backup(backup, refusal, kept):
    backup.write_bytes(backup.read_bytes()[: int(backup.stat().st_size * kept)])

    assert refusal(backup) == "FILE is cut short or damaged."


def test_any_spoiled_byte_is_refused_or_changes_nothing(backup):
    whole, refused = backup.read_bytes(), 0
    for position in range(len(whole)):
        backup.write_bytes(whole[:position] + bytes([whole[position] ^ 0xFF]) + whole[position + 1 :])
        try:
            with archive.opened(backup) as spoiled:
                spoiled.verify()
                assert {name: spoiled.members.read(name) for name in spoiled.manifest.sha256} == MEMBERS
        except SetupError:
            refused += 1

    assert refused > len(whole) / 2


@pytest.mark.parametrize(
    ("members", "fields", "expected"),
    [
        ({"manifest.json": None}, {}, "FILE is not an Unstuck backup."),
        ({"manifest.json": "[]"}, {}, "FILE is not an Unstuck backup."),
        ({}, {"format": "photos"}, "FILE is not an Unstuck backup."),
        ({"manifest.json": "{"}, {}, "FILE is damaged: its manifest cannot be read."),
        ({}, {"sha256": None}, "FILE is damaged: its manifest cannot be read."),
        ({}, {"created_at": "soon"}, "FILE is damaged: its manifest cannot be read."),
        ({"uploads/a.png": "another"}, {}, "FILE is damaged: uploads/a.png does not match its checksum."),
        ({"uploads/a.png": None}, {}, "FILE is damaged: its files are not those that its manifest lists."),
        ({"uploads/b.png": "x"}, {}, "FILE is damaged: its files are not those that its manifest lists."),
        ({"uploads/a.png": None}, {"sha256": {}}, "FILE is damaged: database.sql does not match"),
        ({}, {"format_version": 2, "release": "9.0"}, "FILE was made by a newer Unstuck (9.0)."),
        ({}, {"migrations": ["forum.9999_later"], "release": "9.0"}, "FILE was made by a newer Unstuck"),
    ],
)
def test_a_changed_backup(backup, refusal, members, fields, expected):
    assert refusal(rewrite(backup, members, **fields)).startswith(expected)


@pytest.mark.parametrize(
    "name", ["../key", "/key", "uploads/../key", "uploads/..", "uploads/a/b", "uploads/a\n"]
)
def test_a_name_that_leads_elsewhere(tmp_path, refusal, name):
    backup = write(tmp_path / "backup.zip", MEMBERS | {name: b"x"})

    assert refusal(backup) == f"FILE holds {name!r}, which has no place in a backup."


def test_files_that_are_no_archive(tmp_path, refusal):
    (tmp_path / "notes").write_text("not a backup")

    assert refusal(tmp_path / "notes") == "FILE is not an Unstuck backup."
    assert refusal(tmp_path / "absent") == "Cannot read FILE: No such file or directory."
    assert refusal(tmp_path) == "Cannot read FILE: Is a directory."


@pytest.mark.parametrize(
    ("schemas", "kept"),
    [("abcde", "234"), ("abbbb", "04")],
    ids=["five upgrades", "four tries at an upgrade that stops halfway"],
)
def test_upgrades_keep_the_latest_backup_of_each_of_three_schemas(tmp_path, schemas, kept):
    home = Home(tmp_path)
    home.backups.mkdir()
    others = {write(home.backups / "unstuck-0.zip"), write(home.backups / "before-restore-0.zip")}
    for day, schema in enumerate(schemas):
        path = home.backups / f"before-upgrade-{day}.zip"
        drop_old_backups(home, latest=write(path, migrations=[schema], time=TIME + timedelta(days=day)))

    assert set(home.backups.iterdir()) == others | {
        home.backups / f"before-upgrade-{day}.zip" for day in kept
    }
