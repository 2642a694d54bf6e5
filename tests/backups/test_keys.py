"""A change of the secret key, by the commands, with a backup in the middle of it."""

import pytest

from tests.forums import Forum
from tests.releases import RELEASES

STORE = """
from unstuck.encryption import encrypt
Webhook.objects.update(secret=encrypt("hush"), previous_secret="")
"""


@pytest.mark.slow
def test_a_backup_carries_the_old_key_and_the_next_start_is_done_with_it(installed_programs):
    with Forum(UNSTUCK_MODEL="off") as old, Forum(UNSTUCK_MODEL="off") as new:
        file = old.folder / "backup.zip"
        old.run("restore", RELEASES[-1] / "forum.zip").check_returncode()
        old.run("shell", "--command", STORE).check_returncode()
        old.environment["UNSTUCK_SECRET_KEY"] = "a new key"
        assert old.run("backup", file).stderr == ""

        new.run("restore", file).check_returncode()
        assert "unreadable" not in new.run("prepare").stdout

        new.home.secret_key_file.write_text("a new key")
        assert new.run("backup").stderr == ""
        new.home.secret_key_file.unlink()
        assert "unreadable" in new.run("backup").stderr
