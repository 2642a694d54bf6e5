from unstuck.home import Home
from unstuck.stack.clients import CLIENTS, find_clients
from unstuck.stack.programs import MAJOR


def test_an_old_pg_dump_does_not_hide_a_newer_one_further_along_the_path(
    installed_programs, tmp_path, monkeypatch
):
    for name in CLIENTS:
        (tmp_path / name).write_text(f"#!/bin/sh\necho '{name} (PostgreSQL) 15.1'\n")
        (tmp_path / name).chmod(0o755)
    monkeypatch.delenv("UNSTUCK_PROGRAMS")
    monkeypatch.setenv("PATH", f"{tmp_path}:{installed_programs}/bin")

    assert find_clients(Home(tmp_path), major=15) == tmp_path
    assert find_clients(Home(tmp_path), major=MAJOR) == installed_programs / "bin"
