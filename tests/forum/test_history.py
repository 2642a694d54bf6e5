import random

from forum.history import compare
from tests.effort import within


def test_a_changed_word_is_marked_within_its_line():
    removed, added = compare("the batch size is 32", "the batch size is 64")

    assert [piece.text for piece in removed.pieces if piece.changed] == ["32"]
    assert [piece.text for piece in added.pieces if piece.changed] == ["64"]
    assert "".join(piece.text for piece in added.pieces) == "the batch size is 64"


def test_long_unchanged_stretches_are_skipped():
    lines = "\n".join(f"line {number}" for number in range(50))

    hunks = compare(lines, f"{lines}\nnew")

    assert [hunk.kind for hunk in hunks] == ["same", "skipped", "same", "added"]
    assert hunks[1].pieces[0].text == "46 unchanged lines"


def test_the_longest_posts_compare_quickly():
    chance = random.Random(0)
    old, new = ("\n".join(chance.choices("abc", k=250_000)) for _ in range(2))

    assert within(1, compare, old, new)
    assert {"removed", "added"} <= {hunk.kind for hunk in compare(old, new)}
