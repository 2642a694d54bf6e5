"""Installs PostgreSQL, pgvector and Redis from conda-forge, without root."""

import asyncio
import re
import shutil
import subprocess
import sys
from collections.abc import Callable, Sequence
from pathlib import Path

from unstuck.home import Home, SetupError

MAJOR = 18  # of a new forum's PostgreSQL
PROGRAMS = ("initdb", "postgres", "redis-server")
RECEIPT = "unstuck-receipt"


class DownloadFailed(Exception):
    pass


def major_for(home: Home) -> int:
    """A data folder opens only under the major that made it, so a forum keeps its own when MAJOR moves on."""
    try:
        return int((home.postgres / "PG_VERSION").read_text())
    except (OSError, ValueError):
        return MAJOR


def major_of(program: Path) -> int:
    """Of one of PostgreSQL's programs, or 0 if it does not run."""
    try:
        printed = subprocess.run([program, "--version"], capture_output=True, text=True, check=False).stdout
    except OSError:
        return 0
    return int(found[1]) if (found := re.search(r"\(PostgreSQL\) (\d+)", printed)) else 0


def provide(home: Home, say: Callable[[str], None]) -> None:
    major = major_for(home)
    if not are_installed(home.programs, major):
        say("Downloading PostgreSQL, pgvector and Redis (first start only)")
        install(home.programs, major)


def are_installed(folder: Path, major: int = MAJOR) -> bool:
    if (folder / RECEIPT).exists():
        return is_downloaded(folder, _packages(major))
    return all((folder / "bin" / name).exists() for name in PROGRAMS)  # the operator's own


def install(folder: Path, major: int = MAJOR) -> None:
    if folder.exists() and any(folder.iterdir()) and not (folder / RECEIPT).exists():
        raise SetupError(f"{folder} is neither empty nor holds {', '.join(PROGRAMS)} under bin/.")
    try:
        download(folder, _packages(major))
    except DownloadFailed as error:
        raise SetupError(
            f"Could not download PostgreSQL and Redis from conda-forge ({error}). "
            "Check the network, or set DATABASE_URL and REDIS_URL."
        ) from error


def is_downloaded(folder: Path, packages: Sequence[str]) -> bool:
    receipt = folder / RECEIPT
    return receipt.exists() and receipt.read_text() == _receipt_for(folder, packages)


def download(folder: Path, packages: Sequence[str]) -> None:
    """In a process of its own, so that the supervisor does not carry the solver's memory."""
    if (folder / RECEIPT).exists():
        shutil.rmtree(folder)
    folder.mkdir(parents=True, exist_ok=True)
    folder.chmod(0o755)
    (folder / RECEIPT).write_text("unfinished")
    command = [sys.executable, "-P", "-m", __name__, str(folder), *packages]
    done = subprocess.run(command, capture_output=True, text=True, umask=0o022, check=False)
    if done.returncode:
        raise DownloadFailed(done.stderr.strip().rpartition("\n")[2])
    (folder / RECEIPT).write_text(_receipt_for(folder, packages))


def _packages(major: int) -> list[str]:
    return [f"postgresql {major}.*", "pgvector >=0.8", "redis-server 8.*"]


def _receipt_for(folder: Path, packages: Sequence[str]) -> str:
    # The programs have their folder's path built in, so a moved home needs them anew.
    return "\n".join([str(folder), *packages])


async def _solve_and_install(folder: Path, packages: Sequence[str]) -> None:
    import rattler

    cache = folder / "downloads"
    records = await rattler.solve(
        ["conda-forge"],
        packages,
        gateway=rattler.Gateway(cache_dir=cache / "index"),
        virtual_packages=rattler.VirtualPackage.detect(cache_dir=cache),
    )
    await rattler.install(records, folder, cache_dir=cache / "packages", show_progress=False)
    shutil.rmtree(cache)


if __name__ == "__main__":
    asyncio.run(_solve_and_install(Path(sys.argv[1]), sys.argv[2:]))
