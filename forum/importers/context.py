"""What a reader is given besides its input."""

from collections.abc import Callable
from dataclasses import dataclass
from datetime import datetime, timedelta
from pathlib import Path

from forum.importers.records import Key


@dataclass(frozen=True)
class Held:
    """How much of a thread the forum has from its source already."""

    answers: int
    newest: datetime | None
    has_accepted: bool

    def is_as_new_as(self, activity: datetime | None) -> bool:
        """A site may stamp a thread a moment after the post that changed it."""
        return bool(activity and self.newest and activity - self.newest < timedelta(seconds=5))


@dataclass(frozen=True, kw_only=True)
class Context:
    scratch: Path
    site: str = ""  # the address of the site that files were saved from
    held: Callable[[Key], Held | None] = lambda key: None  # saves a request for each unchanged thread
    progress: Callable[[str, float | None], None] = lambda doing, fraction: None
    tell: Callable[[str], None] = lambda news: None
    wanted: Callable[[list[str]], bool] = lambda tags: True
