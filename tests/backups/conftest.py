import pytest

from tests.sandbox import new_folder


@pytest.fixture
def clients(installed_programs):
    """Makes a folder for UNSTUCK_PROGRAMS whose pg_dump or psql first runs some lines of shell."""

    def wrapped(**lines):
        folder = new_folder()
        (folder / "bin").mkdir()
        for name in ("pg_dump", "psql"):
            script = folder / "bin" / name
            script.write_text(
                f"#!/bin/sh\nreal='{installed_programs}/bin/{name}'\nhere='{folder}'\n"
                f'[ "$1" = --version ] && exec "$real" "$@"\n{lines.get(name, "")}\nexec "$real" "$@"\n'
            )
            script.chmod(0o755)
        return folder

    return wrapped
