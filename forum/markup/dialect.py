"""Python-Markdown, adjusted to read like GitHub's and to leave programmers' text alone.

HTML is text here, so that `<module>` and `<path to file>` survive. A few harmless tags are the exception.
"""

import html
import re
from xml.etree.ElementTree import Element, SubElement

from markdown import Markdown
from markdown.blockprocessors import BlockProcessor, ReferenceProcessor
from markdown.extensions import Extension
from markdown.inlinepatterns import (
    IMAGE_LINK_RE,
    LINK_RE,
    ImageInlineProcessor,
    InlineProcessor,
    LinkInlineProcessor,
    SubstituteTagInlineProcessor,
)
from markdown.preprocessors import Preprocessor
from markdown.treeprocessors import Treeprocessor

from forum.markup.layout import lay_out

WINDOWS_PATH = r"(?<![\w\\])(?:[A-Za-z]:|\.{1,2}|~|\\\\[\w.$]+)\\[^\s|*`]+"  # C:\Users\_me, .\.venv
DUNDER = r"(?<!_)__(?:[a-z][a-z0-9_]{0,40}|[A-Z][A-Z0-9_]{0,40})__(?!_)"  # __call__, __CUDA_ARCH__
UNPACKING = (  # *args, model(**batch), f(x, **options)
    r"(?<![*\w])\*\*?(?:args|kwargs)\b(?!\*)|(?<=\()\*\*?\w{1,40}(?=[,)])|(?<=, )\*\*?\w{1,40}(?=\))"
)
ARITHMETIC = r"(?<=\w)\*(?=[\w(])|(?<=\))\*(?=[\w(])|(?<=[A-Za-z0-9)])\*\*(?=[\d(])"  # 16*5*5, x**2
LINK_TARGET = re.compile(r"\(\s{0,3}<?(?:https?://|mailto:|[/#][^\s()]*[)>])", re.IGNORECASE)
INLINE_TAG = r"<(kbd|sub|sup|b|strong|i|em|code)>([^<>\n]{1,200})</\1>"
IMAGE_TAG = r"""<img\s[^<>]{0,300}?\bsrc=["'](https?://[^\s"'<>]{1,1000})["'][^<>]{0,300}>"""
DETAILS = re.compile(  # <details open><summary>Full <b>log</b></summary>, on lines of their own
    r"^ *(?:<details(?P<open> open)?>(?:\s{0,20}<summary>(?P<summary>.{0,300}?)</summary>)?"
    r"|(?P<end></details>)) *$",
    re.MULTILINE | re.DOTALL,
)
HEADINGS = {"h1": "h3", "h2": "h3", "h3": "h4", "h4": "h5", "h5": "h6"}  # the page has the h1 and h2


class Layout(Preprocessor):
    def run(self, lines: list[str]) -> list[str]:
        self.depth = 0
        return lay_out(DETAILS.sub(self._details, "\n".join(lines)).split("\n"))

    def _details(self, match: re.Match[str]) -> str:
        if match["end"] and not self.depth:
            return match[0]
        self.depth += -1 if match["end"] else 1
        markup = match["end"] or f"<details{match['open'] or ''}>"
        if match["summary"]:
            summary = re.sub(INLINE_TAG, r"\2", match["summary"].strip())
            markup += f"<summary>{html.escape(summary)}</summary>"
        return f"\n{self.md.htmlStash.store(markup)}\n"


class Literal(InlineProcessor):
    md: Markdown

    def handleMatch(self, m: re.Match[str], data: str) -> tuple[str, int, int]:  # type: ignore[override]
        return m[0], m.start(), m.end()  # a returned string is set aside from the later patterns


class InlineTag(InlineProcessor):
    def handleMatch(self, m: re.Match[str], data: str) -> tuple[Element, int, int]:  # type: ignore[override]
        element = Element(m[1])
        element.text = m[2]
        return element, m.start(), m.end()


class ImageTag(InlineProcessor):
    """GitHub writes a pasted screenshot this way."""

    def handleMatch(self, m: re.Match[str], data: str) -> tuple[Element, int, int]:  # type: ignore[override]
        return Element("img", {"src": m[1], "alt": "Image"}), m.start(), m.end()


class Links(LinkInlineProcessor):
    """Only an address makes a link: the original would turn `self.layers[i](x)` into one."""

    def getLink(self, data: str, index: int) -> tuple[str, str | None, int, bool]:
        if not LINK_TARGET.match(data, index):
            return "", None, index, False
        return super().getLink(data, index)


class Images(Links, ImageInlineProcessor):
    pass


class LinkDefinitions(ReferenceProcessor):
    """Only web addresses define a link: the original would swallow a line such as `[rank0]: Killed`."""

    RE = re.compile(r"""^ {0,3}\[([^\[\]\n]*)\]: *(<?https?://\S+)( +((["'])(.*)\5|\((.*)\)))? *$""", re.M)


class Slots(BlockProcessor):
    """Turns a line of `marker` and a number into an empty element, which no post can write by itself."""

    marker: str  # the engine sets a new one for each post

    def test(self, parent: Element, block: str) -> bool:
        line = block.strip()
        return line.startswith(self.marker) and line.removeprefix(self.marker).isdecimal()

    def run(self, parent: Element, blocks: list[str]) -> None:
        SubElement(parent, "div", {"data-slot": blocks.pop(0).strip().removeprefix(self.marker)})


class LowerHeadings(Treeprocessor):
    def run(self, root: Element) -> None:
        for element in root.iter():
            element.tag = HEADINGS.get(element.tag, element.tag)


class Dialect(Extension):
    def extendMarkdown(self, md: Markdown) -> None:
        md.preprocessors.deregister("html_block")
        md.preprocessors.register(Layout(md), "layout", 22)  # after fences are set aside
        md.parser.blockprocessors.register(Slots(md.parser), "slots", 85)
        md.parser.blockprocessors.register(LinkDefinitions(md.parser), "reference", 15)
        md.inlinePatterns.deregister("html")
        md.inlinePatterns.register(Literal(WINDOWS_PATH, md), "windows_path", 185)  # before escapes
        md.inlinePatterns.register(Links(LINK_RE, md), "link", 160)
        md.inlinePatterns.register(Images(IMAGE_LINK_RE, md), "image_link", 150)
        md.inlinePatterns.register(ImageTag(IMAGE_TAG, md), "image_tag", 125)  # before bare links
        md.inlinePatterns.register(InlineTag(INLINE_TAG, md), "inline_tag", 91)
        md.inlinePatterns.register(SubstituteTagInlineProcessor(r"<br ?/?>", "br"), "br_tag", 90)
        md.inlinePatterns.register(Literal(f"{DUNDER}|{UNPACKING}|{ARITHMETIC}", md), "code_like", 75)
        md.treeprocessors.register(LowerHeadings(md), "lower_headings", 5)
