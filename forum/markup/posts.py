"""A post is prose, which is Markdown, and pasted blocks, which never pass through it."""

import re
import secrets
from collections.abc import Sequence
from html import escape

import pastes
from forum.markup.blocks import code_block, environment_block
from forum.markup.converter import convert
from forum.markup.images import link_remote_images
from forum.markup.tracebacks import output_block
from pastes import Kind, Segment

VERSION = f"2.{pastes.VERSION}"
SLOT = re.compile(r'<div data-slot="(\d+)"></div>')
# Taking a traceback or log apart costs far more than showing it, so any further ones are shown as pasted.
MOST_BLOCKS_READ = 40
LONGEST_HIGHLIGHTED = 50_000


def render_post(text: str) -> str:
    """Safe HTML, in bounded time: prose that Markdown cannot convert quickly is shown as it was typed."""
    segments = pastes.segment(text)
    pasted = [segment for segment in segments if segment.kind != Kind.PROSE]
    code = [segment for segment in pasted if _is_highlighted(segment)]
    marker = _new_marker()
    converted = convert(
        _with_slots(text, segments, marker),
        marker=marker,
        snippets=[(_content(text, segment), segment.language) for segment in code],
    )
    highlighted = dict(zip(code, converted.snippets, strict=True))
    blocks = _blocks(text, pasted, highlighted)

    slots = [str(number) for number in range(len(blocks))]
    if converted.prose is not None and SLOT.findall(converted.prose) == slots:
        return SLOT.sub(lambda slot: blocks[int(slot[1])], link_remote_images(converted.prose))
    remaining = iter(blocks)
    return "".join(
        _as_typed(_content(text, segment)) if segment.kind == Kind.PROSE else next(remaining)
        for segment in segments
    )


def render_markdown(text: str) -> str:
    """For the project's own writing, in which nothing is an unfenced paste."""
    return link_remote_images(convert(text, marker=_new_marker()).prose or _as_typed(text))


def _with_slots(text: str, segments: Sequence[Segment], marker: str) -> str:
    parts = []
    slots = 0
    for segment in segments:
        source = text[segment.span.start : segment.span.end]
        if segment.kind == Kind.PROSE:
            parts.append(source)
            continue
        indent = " " * _indent(source)  # keeps a block inside its list item
        parts.append(f"\n\n{indent}{marker}{slots}\n\n")
        slots += 1
    return "".join(parts)


def _blocks(text: str, pasted: Sequence[Segment], highlighted: dict[Segment, str | None]) -> list[str]:
    blocks = []
    read = 0
    for segment in pasted:
        content = _content(text, segment)
        if segment.kind == Kind.CODE or read == MOST_BLOCKS_READ:
            blocks.append(code_block(content, highlighted.get(segment)))
            continue
        read += 1
        blocks.append(
            environment_block(content) if segment.kind == Kind.ENVIRONMENT else output_block(content)
        )
    return blocks


def _is_highlighted(segment: Segment) -> bool:
    length = segment.content.end - segment.content.start
    return segment.kind == Kind.CODE and bool(segment.language) and length <= LONGEST_HIGHLIGHTED


def _content(text: str, segment: Segment) -> str:
    content = text[segment.content.start : segment.content.end].rstrip("\r\n")
    # Code in an indented fence, as in a list, is indented that much more than it was written.
    fence_indent = _indent(text[segment.span.start : segment.content.start])
    if fence_indent and segment.kind == Kind.CODE:
        return re.sub(f"(?m)^ {{1,{fence_indent}}}", "", content)
    return content


def _indent(source: str) -> int:
    return len(source) - len(source.lstrip(" "))


def _as_typed(prose: str) -> str:
    return f'<p class="as-typed">{escape(prose)}</p>' if prose.strip() else ""


def _new_marker() -> str:
    return f"slot{secrets.token_hex(8)}n"
