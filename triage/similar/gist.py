"""What a question is about, in a few lines: its title, its error, and the first of its own sentences."""

import re
from collections.abc import Iterator

from pastes import Kind, Reading
from pastes.titling import error_line

TITLE_LENGTH = 300
PROSE_LENGTH = 600
PROSE_SEARCHED = 20_000
FLATTENED_LENGTH = 300  # a longer line that stands alone is a whole post that lost its line breaks

LABEL = re.compile(  # [Bug]:   Feature request:
    r"\s*(?:\[(?:bug|issue|feature|feature request|question|usage|documentation)\]:?"
    r"|(?:[\w.]+ )?(?:bug|feature request):)\s*",
    re.IGNORECASE,
)
COMMENT = re.compile(r"<!--.{0,2000}?-->", re.DOTALL)
# What an issue form gives every post:   ## Steps   **System information**   - Python version: 3.8
FORM_LINE = re.compile(
    r"^ {0,8}(?:#{1,6} .{0,100}|\*\*[^*\n]{1,80}\*\*:? *|[-*•] [^:\n]{1,160}:.{0,100})\r?$", re.MULTILINE
)
NOT_WORDS = re.compile(  # images, tags, addresses, empty fields and checklists
    r"!\[[^\]\n]{0,200}\]|</?(?:img|details|summary|br)\b[^<>]{0,500}>|\(?https?://\S+|\(/uploads/\S+"
    r"|_No response_|[-*] \[[ xX]\] .*"
)
PASSAGE_END = re.compile(r"\n|```|#{2,6} ")
# Sentences are held together by these; commands, tables and lists of versions are not.
GLUE = frozenset(
    """
    a after an and are but can do does for from has have how i if in is it my not of on that the this to was
    we when why with
    """.split()  # noqa: SIM905
)
LEAST_GLUE = 0.1


def plain_title(title: str) -> str:
    label = LABEL.match(title)
    return title[label.end() if label else 0 :]


def gist_of(reading: Reading, *, title: str, body: str) -> str:
    error = error_line(reading.error)
    parts = [
        plain_title(title)[:TITLE_LENGTH],
        "" if error in title else error,
        _opening_prose(reading, body),
    ]
    return "\n".join(filter(None, parts))


def _opening_prose(reading: Reading, body: str) -> str:
    prose = "\n".join(_prose_in(reading, body))[:PROSE_SEARCHED]
    prose = NOT_WORDS.sub(" ", FORM_LINE.sub("", COMMENT.sub("", prose)))
    sentences = " ".join(filter(_reads_as_a_sentence, PASSAGE_END.split(prose)))
    return " ".join((sentences or prose).split())[:PROSE_LENGTH]


def _prose_in(reading: Reading, body: str) -> Iterator[str]:
    for segment in reading.segments:
        text = body[segment.content.start : segment.content.end].strip()
        if segment.kind is Kind.PROSE or (len(text) > FLATTENED_LENGTH and "\n" not in text):
            yield text


def _reads_as_a_sentence(passage: str) -> bool:
    words = passage.lower().split()
    return len(words) > 2 and sum(word in GLUE for word in words) >= LEAST_GLUE * len(words)
