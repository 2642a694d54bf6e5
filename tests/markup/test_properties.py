import time

import psutil
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import pastes
from forum import limits
from forum.markup.posts import render_post
from tests import texts
from tests.effort import within
from tests.html import Document

seeded = settings(derandomize=True, deadline=None, max_examples=150, database=None)

any_text = st.text(st.characters(codec="utf-8", exclude_characters="\0"), max_size=30)
MARKUP = [
    "```",
    "```python",
    "~~~",
    "> ",
    "- ",
    "1. ",
    "    ",
    "\t",
    "# ",
    "|a|b|",
    "|-|-|",
    "<details>",
    "[",
]
MARKUP += ["](", "**", "__", "`", "<br>", "\x1b[31m", "\r", "x = f(1)", "import os", "Killed", "\x02", "\f"]
PASTED_LINES = f"{texts.CHAIN}\n{texts.SHAPE_ERROR}".split("\n")
lines = st.lists(st.sampled_from(MARKUP) | st.sampled_from(PASTED_LINES) | any_text, max_size=3).map("".join)
posts = st.lists(lines, max_size=25).map("\n".join)


def plain_line_ends(text):
    """A browser does this to every page."""
    return text.replace("\r\n", "\n").replace("\r", "\n")


def is_subsequence(needle, haystack):
    remaining = iter(haystack)
    return all(character in remaining for character in needle)


@seeded
@given(posts)
def test_every_pasted_block_is_shown_character_for_character(text):
    raw = plain_line_ends(Document(render_post(text)).raw)

    for segment in pastes.segment(text):
        is_dedented = segment.content.start > segment.span.start and text[segment.span.start] == " "
        if segment.kind != pastes.Kind.PROSE and not is_dedented:
            assert plain_line_ends(text[segment.content.start : segment.content.end]).rstrip("\n") in raw


@seeded
@given(st.text(st.sampled_from("ab<>&*_`[]()#|!\\~:- \n"), max_size=60))
def test_prose_loses_no_letter_whatever_marks_surround_it(text):
    html = render_post(f"Words {text}")
    document = Document(html)

    # A fence's language, and a link's address or a picture's description, are not text.
    if "```" not in text and "~~~" not in text and not {"a", "img"} & {tag for tag, _ in document.elements}:
        assert is_subsequence([letter for letter in text if letter.isalpha()], document.text)


def processor_seconds():
    children = psutil.Process().children()
    return time.process_time() + sum(
        sum(child.cpu_times()[:2]) for child in children if "python" in child.name()
    )


HOSTILE = ["[a](", "<a ", "*a ", "`", "[", "> ", "- a\n", "|a", "\n", "a", "\\", "http://a", "```\na\n```\n"]
HOSTILE += ["x = '\n", "\x1b[0m", f"{texts.MISSING_MODULE}\n\nand then\n\n", f"{texts.CHAIN}\n"]


@pytest.mark.slow
@pytest.mark.parametrize("unit", HOSTILE, ids=lambda unit: repr(unit[:12]))
def test_the_longest_post_renders_in_under_two_seconds_whatever_it_holds(unit):
    text = (unit * limits.BODY)[: limits.BODY - 10] + "\n\nthe end"
    render_post(texts.SHAPE_ERROR)

    rendered = []

    assert within(2, lambda: rendered.append(render_post(text)), clock=processor_seconds)
    assert "the end" in rendered[0]


def test_prose_that_markdown_cannot_finish_is_shown_as_typed_beside_its_blocks():
    prose = "[a](<b> " * 20_000

    html = render_post(f"{prose}\n\n{texts.MISSING_MODULE}")

    assert prose in Document(html).text
    assert Document(html).raw == texts.MISSING_MODULE
    assert render_post("**after**") == "<p><strong>after</strong></p>"


def test_rendering_outlives_its_engine():
    render_post("start")
    for child in psutil.Process().children():
        if child.status() != psutil.STATUS_ZOMBIE and "forum.markup.engine" in child.cmdline():
            child.kill()
            child.wait()

    assert render_post("**again**") == "<p><strong>again</strong></p>"
