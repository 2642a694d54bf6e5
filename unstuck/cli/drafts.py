"""A question that is not posted yet, and the file that keeps it."""

import hashlib
import json
import os
import shlex
import subprocess
import tempfile
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Self

from pastes.files import decode
from pastes.titling import title_from
from unstuck.cli.files import user_folder, write_privately
from unstuck.cli.privacy import Scrubber
from unstuck.cli.screen import one_line
from unstuck.home import SetupError

TITLE_MARK = "# "


@dataclass(frozen=True, slots=True)
class Draft:
    title: str
    body: str
    tags: tuple[str, ...]

    @classmethod
    def of(cls, text: str, scrubber: Scrubber, *, title: str = "", tags: tuple[str, ...] = ()) -> Self:
        """A first line such as `# Import fails` is the title."""
        body = scrubber.scrub(text).strip("\n")
        first, _, rest = body.partition("\n")
        if not title and f"{first} ".startswith(TITLE_MARK):
            title, body = first[1:], rest.strip("\n")
        title = one_line(scrubber.scrub(title)) or one_line(title_from(body))
        return cls(title, body.rstrip(), tuple(one_line(scrubber.scrub(tag)) for tag in tags))

    @property
    def text(self) -> str:
        return f"{TITLE_MARK}{self.title}\n\n{self.body}\n"

    @property
    def digest(self) -> str:
        """The idempotency key. As the text decides it, a kept draft is never posted twice."""
        return hashlib.sha256(json.dumps(asdict(self)).encode()).hexdigest()

    def keep(self) -> str:
        """Saves it, and says how to go on."""
        folders = [user_folder("XDG_STATE_HOME", ".local/state") / "drafts", Path(tempfile.gettempdir())]
        for path in (folder / f"question-{self.digest[:8]}.md" for folder in folders):
            try:
                write_privately(path, self.text)
            except OSError:
                continue
            command = ["unstuck", "ask", str(path), *(f"--tag={tag}" for tag in self.tags)]
            return f"The text is kept. To post it:\n  {shlex.join(command)}"
        return "The text could not be saved, so copy it from above."


def edit(text: str) -> str:
    """Opens the person's editor on their terminal, even if standard input and output are pipes."""
    editor = os.environ.get("VISUAL") or os.environ.get("EDITOR") or "vi"
    with tempfile.TemporaryDirectory(prefix="unstuck-") as folder:
        path = Path(folder) / "question.md"
        path.write_text(text, encoding="utf-8")
        status = subprocess.call(f"{editor} {shlex.quote(str(path))} <&2 >&2", shell=True)
        edited = decode(path.read_bytes()) if path.exists() else ""
    if status and edited == text:  # some editors fail after saving, and that work must not be lost
        raise SetupError(f"The editor ({editor}) ended with status {status}. $EDITOR chooses another.")
    return edited
