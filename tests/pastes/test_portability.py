import re

from tests.sandbox import CHECKOUT

POSSESSIVE_GROUP = re.compile(r"(?<!\\)\)(?:[*+?]|\{+[\d,]+\}+)\+")


def test_no_pattern_repeats_a_group_possessively():
    """Before 3.11.5, and so on Debian 12, `(?:x)*+` matches wrongly. `(?>(?:x)*)` is the same, and works."""
    sources = [
        path for name in ("pastes", "forum", "triage", "unstuck") for path in (CHECKOUT / name).rglob("*.py")
    ]

    assert [path.name for path in sources if POSSESSIVE_GROUP.search(path.read_text(encoding="utf-8"))] == []
