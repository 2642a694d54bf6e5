"""Turns a post's HTML into Markdown that the forum shows as the source did."""

import re
from bisect import bisect
from contextlib import suppress
from urllib.parse import quote, urljoin

from bs4 import BeautifulSoup, Tag
from markdownify import ATX, MarkdownConverter
from pymdownx import twemoji_db

import pastes
from forum.importers.fields import is_web_address
from forum.markup.dialect import DUNDER, INLINE_TAG, UNPACKING, WINDOWS_PATH
from pastes.fencing import fenced, longer_backticks

LANGUAGE = re.compile(r"lang(?:uage)?-(?!auto|none|default|nohighlight|plaintext)([\w+#-]+)")
# Markdown that is written for another site may hold HTML, which the forum would show as text.
HTML_IN_MARKDOWN = re.compile(
    r"<(?:a|p|pre|blockquote|ul|ol|table|div|h[1-6]|hr|s|strike|del)[ >]|<!--|\]\(/|\]: */", re.IGNORECASE
)
MARK = "\ufdd0"  # a noncharacter, put before whatever may need escaping
READ_AS_MARKUP = re.compile(
    rf"(?P<safe>https?://\S+|{WINDOWS_PATH}|{DUNDER}|{UNPACKING})"
    r"|&(?=#?\w+;)|<(?=(?:kbd|su[bp]|b|br|strong|i|em|code|pre|img|details)[ />])"  # &lt; and <b>, as text
    r"|(?<![\w)*])\*+(?=[^\s*][^*]{0,300}\*)|(?<!\w)_+(?=[^\W_].{0,300}?_(?!\w))"  # *this* and _this_
    r"|`|~(?=~)|\\(?=[\\`*_{}\[\]()>#+.!|~-])|\[(?=[^\[\]]{0,300}\]\((?:http|/))"
    r"|^(?:#(?=#* )|>|[-+*](?= ))",  # a comment or a prompt that starts a line
    re.MULTILINE,
)
ESCAPES = {"&": "&amp;", "<": "&lt;"}


def to_markdown(html: str, base: str) -> str:
    """Relative links are resolved against `base`. Without one, only their text is kept."""
    # The parser rejects a section that it does not know.
    html = html.replace(MARK, "").replace("<![", "&lt;![")
    soup = BeautifulSoup(f"<div>{html}</div>", "html.parser")
    try:
        return _escape_prose(_Converter(base).convert_soup(soup))
    except (RecursionError, ValueError):  # nested without end, or a number in an attribute is none
        return soup.get_text()


def _escape_prose(marked: str) -> str:
    """A traceback that was pasted with no code block is shown verbatim, so an escape would stay in it."""
    first, *pieces = marked.split(MARK)
    if not any(pieces):
        return first
    segments = pastes.segment(marked.replace(MARK, ""))
    at, result = len(first), [first]
    for piece in filter(None, pieces):
        segment = segments[bisect(segments, at, key=lambda each: each.span.start) - 1]
        is_prose = segment.kind == pastes.Kind.PROSE
        result.append(ESCAPES.get(piece[0], f"\\{piece[0]}") + piece[1:] if is_prose else piece)
        at += len(piece)
    return "".join(result)


class _Converter(MarkdownConverter):
    def __init__(self, base: str) -> None:
        super().__init__(heading_style=ATX, bullets="-", table_infer_header=True)
        self.base = base

    def escape(self, text: str, parent_tags: set[str]) -> str:
        return READ_AS_MARKUP.sub(lambda found: found["safe"] or MARK + MARK.join(found[0]), text)

    def convert_br(self, el: Tag, text: str, parent_tags: set[str]) -> str:
        return (" " if "_inline" in parent_tags else "\n") + text

    def convert_pre(self, el: Tag, text: str, parent_tags: set[str]) -> str:
        code = _text_of(el).strip("\n").rstrip()
        if not code or "_inline" in parent_tags:
            return _code_span(code)
        classes = [name for tag in (el, el.code) if tag for name in tag.get_attribute_list("class")]
        language = next((found[1] for name in classes if (found := LANGUAGE.fullmatch(name))), "")
        return f"\n\n{fenced(code, language)}\n\n"

    def convert_code(self, el: Tag, text: str, parent_tags: set[str]) -> str:
        if "_noformat" in parent_tags:
            return text
        code = _text_of(el)
        return self.convert_pre(el, text, parent_tags) if "\n" in code.strip() else _code_span(code)

    def convert_li(self, el: Tag, text: str, parent_tags: set[str]) -> str:
        # A fence only opens at the start of a line.
        text = f"&nbsp;\n\n{text.lstrip()}" if text.lstrip().startswith("```") else text
        item = str(super().convert_li(el, text, parent_tags))  # type: ignore[misc]
        # Without a blank line, the next item would run on in this one's last quote or paragraph.
        return f"{item}\n" if "\n\n" in text.strip() else item

    def convert_a(self, el: Tag, text: str, parent_tags: set[str]) -> str:
        address = self.address(el.get("href"))
        if "_noformat" in parent_tags or not (address and text.strip()) or el.a or _has_class(el, "mention"):
            return text
        if _has_class(el, "lightbox") and el.img:  # its caption is the file's name and size
            text = self.convert_img(el.img, "", parent_tags)
        if text.strip() == address:
            return text.replace(address, f"<{address}>")
        before, after = (" " * character.isspace() for character in (text[0], text[-1]))
        return f"{before}[{' '.join(text.split())}]({address}){after}"

    def convert_img(self, el: Tag, text: str, parent_tags: set[str]) -> str:
        alt = " ".join(re.sub(r"[\[\]]", " ", str(el.get("alt") or "")).split())
        if _has_class(el, "emoji"):
            return _emoji(alt or str(el.get("title") or ""))
        if _has_class(el, "avatar"):
            return ""
        address = self.address(el.get("src"))
        return f"![{alt or 'Image'}]({address})" if address else f"(image: {alt or 'not available'})"

    def convert_iframe(self, el: Tag, text: str, parent_tags: set[str]) -> str:
        address = self.address(el.get("src"))
        return f"\n\n<{address}>\n\n" if address else ""

    def convert_aside(self, el: Tag, text: str, parent_tags: set[str]) -> str:
        """Discourse's link previews and quotes."""
        if _has_class(el, "onebox"):
            link = el.select_one("h3 a[href], h4 a[href]") or el.select_one("a[href]")
            address = self.address(el.get("data-onebox-src") or (link and link["href"]))
            title = " ".join(self.escape(link.get_text(), parent_tags).split()) if link else ""
            text = f"[{title or address}]({address})" if address else text
        return f"\n\n{text.strip()}\n\n"

    def convert_details(self, el: Tag, text: str, parent_tags: set[str]) -> str:
        summary = " ".join(el.summary.get_text().split()) if el.summary else "Details"
        return f"\n\n<details><summary>{summary}</summary>\n\n{text.strip()}\n\n</details>\n\n"

    def convert_summary(self, el: Tag, text: str, parent_tags: set[str]) -> str:
        return ""

    def convert_td(self, el: Tag, text: str, parent_tags: set[str]) -> str:
        # A bar would end the cell, except in a code span.
        text = re.sub(r"(`+).*?\1|\|", lambda found: found[0] if found[1] else r"\|", text)
        return str(super().convert_td(el, text, parent_tags))  # type: ignore[misc]

    convert_th = convert_td

    def convert_strike(self, el: Tag, text: str, parent_tags: set[str]) -> str:
        return f"~~{text.strip()}~~" if text.strip() else text

    def convert_sub(self, el: Tag, text: str, parent_tags: set[str]) -> str:
        """The forum knows these tags only around a few plain words."""
        tagged = f"<{el.name}>{text}</{el.name}>"
        return tagged if not el.find(True) and re.fullmatch(INLINE_TAG, tagged) else text

    convert_sup = convert_kbd = convert_sub

    def address(self, given: object) -> str:
        with suppress(ValueError):
            address = urljoin(self.base or "https:", str(given).strip()) if given else ""
            address = re.sub(r"[\s()<>]", lambda found: quote(found[0]), address)
            if is_web_address(address) or address.startswith("mailto:"):
                return address
        return ""


def _has_class(element: Tag, name: str) -> bool:
    return name in element.get_attribute_list("class")


def _text_of(element: Tag) -> str:
    for line_break in element.find_all("br"):
        line_break.replace_with("\n")
    return element.get_text().replace("\r\n", "\n")


def _code_span(code: str) -> str:
    if not code.strip():
        return code
    ticks, padding = longer_backticks(code), " " * ("`" in code)
    return ticks + padding + code.strip().replace("\n", " ") + padding + ticks


def _emoji(name: str) -> str:
    known = twemoji_db.emoji.get(twemoji_db.aliases.get(name, name), {})
    points = known.get("unicode")
    return "".join(chr(int(point, 16)) for point in points.split("-")) if points else name
