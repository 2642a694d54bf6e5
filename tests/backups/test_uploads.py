"""A backup has the uploads that its database names."""

import errno
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from django.db import connection

from forum.actions.uploading import add_upload, remove_upload
from tests import images
from unstuck.backups import state
from unstuck.backups.making import make_backup
from unstuck.home import Home

pytestmark = [pytest.mark.slow, pytest.mark.django_db(transaction=True)]


@pytest.fixture
def home(tmp_path, settings):
    settings.MEDIA_ROOT = tmp_path / "uploads"
    return Home(tmp_path)


@pytest.fixture
def pair(home, asker):
    return [add_upload(uploader=asker, content=images.saved()) for _ in range(2)]


def test_an_upload_that_is_removed_just_after_the_snapshot_brings_a_new_snapshot(home, pair, monkeypatch):
    (kept, removed), upload_names = pair, state.upload_names

    def remove():
        remove_upload(actor=removed.uploader, upload=removed)
        connection.close()

    def names_then_removal():
        names = upload_names()
        with ThreadPoolExecutor() as elsewhere:
            elsewhere.submit(remove).result()
        return names

    monkeypatch.setattr(state, "upload_names", names_then_removal)
    backup = make_backup(home)

    assert (backup.manifest.uploads, backup.lost_uploads) == ([kept.name], set())


def test_a_lost_file_is_named_and_a_file_system_needs_no_links(home, pair, monkeypatch):
    def refuse(*arguments):
        raise OSError(errno.EPERM, "Operation not permitted")

    kept, lost = pair
    (home.uploads / lost.name).unlink()
    (home.uploads / "stray.png").touch()
    monkeypatch.setattr(Path, "hardlink_to", refuse)

    backup = make_backup(home)

    assert (backup.manifest.uploads, backup.lost_uploads) == ([kept.name], {lost.name})
    assert {path.name for path in home.uploads.iterdir()} == {kept.name, "stray.png"}
    assert home.last_backup() is not None
