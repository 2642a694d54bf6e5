"""What each release promised, in a folder named for it. `scripts/freeze-release` makes one."""

from pathlib import Path

FOLDER = Path(__file__).parent
RELEASES = sorted(path.parent for path in FOLDER.glob("*/forum.zip"))
