"""Tells what a person wrote from what a program printed."""

import re

# Programs say "you" and "please", but hardly ever "I" or "thanks".
_PERSONAL = re.compile(
    r"""(?=[ABCEHIMOPRSTWaimoprst])(?<![^\s(*"])(?:
        I(?:'m|'ve|'d|'ll|(?=\ [a-z]+\b(?![/.:_]\w)))
      | i(?:'m|'ve|\ (?:am|have|get|got|was|tried|try|use|used|think|don't|can't|run|want|need|did|do))\b
      | (?:[Mm]y|[Oo]ur)\ (?=[A-Za-z])
      | me\b(?![\w=./-])
      | We(?:'re|'ve|\ (?:are\ using|have\ tried|tried|followed|use|get|got|also))\b
      | (?:[Tt]hanks|[Tt]hank\ you|[Rr]egards|[Aa]ny(?:one|body)|[Ss]ome(?:one|body)|Cheers|EDIT|Edit)\b
      | [Aa]ny\ (?:idea|help|suggestion|thought|advice|clue|hint|tip|pointer|insight|solution|feedback)
      | [Pp]lease\ (?:help|advise|suggest|let)
      | (?:How|What|Why|Where)\ (?:to|do|does|is|are|am|can|could|should|would|might|did)\b
      | (?:Is|Are)\ (?:there|this|it|that)\b
      | (?:Here|Below)(?:'s|\ is|\ are\ (?!more\ details))
      | (?:The|This)\ (?:error|problem|issue|code|same)\ (?:is|was|seems|happens|occurs|appears|works|goes)\b
    )""",
    re.VERBOSE,
)
# Where a person's words can take over from a message on the same line
_TAKEOVER = re.compile(
    r"""(?<=[.!?])\s+(?=[A-Z])
      | \s(?=(?:The|This|It|But|However|And|So|When|Can|Could|Does|Has|Please|After|Now|Also|If)\b)
      | ,?\s(?=(?:when|whenever|while|but|which|and|even|after|although|so|if|because|in|on|for|with)\s\S*$)
    """,
    re.VERBOSE,
)
# Where a sentence goes on after the message that it quotes
_RESUMES = re.compile(
    r" (?:which is|despite|- [a-z]|wh(?:en|ile) (?:we|run|using|running|trying|loading|training)\b)| ?``"
)
_CLOSERS = {'"': '"', "'": "'", "`": "`", "*": "**", "(": ")", "[": "]"}

_WORD = r"[^\W\d_]++(?:['-][^\W\d_]++)?"
_RUN_OF_WORDS = re.compile(rf"(?<!\S)(?:{_WORD}[,.]? ){{4}}{_WORD}(?![\w(\[=])")
_IDEOGRAPHS = re.compile(r"[\u3040-\u30ff\u4e00-\u9fff\uac00-\ud7af]{4}")
_STRING_OR_COMMENT = re.compile(r"[\"#]|[ (\[]'|//")
# A heading, bold text, a checkbox, a link or one of the tags in issue forms
_MARKDOWN = re.compile(
    r" {0,3}(?:#{2,6} \S|\*\*\w|[-*] \[[ xX]\]|!?\[[^\]]{0,200}\]\(|</?(?:details|summary|img)|<!--)"
)
# [words](https://example.org), [words](#part) and [words]: https://example.org, also as a list's item
_LINK = re.compile(
    r" {0,3}(?:(?:[-*+]|\d{1,3}\.) )?\[[^\]]{1,300}+\](?:\(<?(?:https?://|mailto:|[/#])|: <?https?://\S++$)"
)
_READ_AT_MOST = 600
_MAX_QUOTED = 1_000


def is_personal(text: str) -> bool:
    return bool(_PERSONAL.search(text, 0, _READ_AT_MOST) or _IDEOGRAPHS.match(text))


def is_remark(text: str) -> bool:
    """Whether the line is personal outside any string or comment that it has."""
    return is_personal(_STRING_OR_COMMENT.split(text[:_READ_AT_MOST], maxsplit=1)[0])


def is_sentence(text: str) -> bool:
    return bool(_RUN_OF_WORDS.search(text, 0, _READ_AT_MOST) or _IDEOGRAPHS.search(text, 0, _READ_AT_MOST))


def is_markdown(text: str) -> bool:
    return bool(_MARKDOWN.match(text))


def opens_with_link(text: str) -> bool:
    """Its words may be anything, even what a logger puts in brackets."""
    return bool(_LINK.match(text))


def before_comment(message: str) -> str:
    """A message without the asker's words that follow it on its line."""
    message = message.partition("```")[0].rstrip()
    personal = _PERSONAL.search(message, 1)
    if personal is None or _inside_quotes(message[: personal.start()]):
        return message
    head = message[: personal.start()]
    if personal[0][0].isupper() and personal[0] != "I":
        return head.rstrip()
    takeovers = [found.start() for found in _TAKEOVER.finditer(head, max(0, len(head) - 160))]
    return head[: takeovers[-1] if takeovers else None].rstrip()


def message_in_sentence(text: str, start: int, *, opener: str) -> str:
    """The message at `start`, up to the mark that closes `opener`, or else to the asker's next words."""
    message = text[start : start + _MAX_QUOTED]
    end = _closing(message, _CLOSERS[opener]) if opener in _CLOSERS else None
    if end is not None:
        return message[:end].strip()
    return _RESUMES.split(before_comment(message), maxsplit=1)[0].strip(" *")


def _closing(message: str, closer: str) -> int | None:
    """The first closing mark that does not pair with an opening one inside the message."""
    opener = {")": "(", "]": "["}.get(closer, closer)
    depth = 0
    for mark in re.finditer(f"{re.escape(opener)}|{re.escape(closer)}", message):
        before, after = message[mark.start() - 1 : mark.start()], message[mark.end() : mark.end() + 1]
        if opener == closer and before.isalpha() and after.isalpha():
            continue  # an apostrophe
        opens = mark[0] == opener if opener != closer else before in " ([=" and after not in " .,`"
        if not opens and depth == 0:
            return mark.start()
        depth += 1 if opens else -1
    return None


def _inside_quotes(before: str) -> bool:
    return before.count('"') % 2 == 1 and not before.rstrip().endswith(('."', ')"'))
