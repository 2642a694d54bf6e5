"""A first wording of a taught cause, for the moderator to improve."""

import re

import pastes
from triage.causes import find_causes
from triage.models import TaughtCause
from triage.teaching.actions import LONGEST_TITLE, Lesson
from triage.teaching.examples import read_example

GENERAL_FAMILY = "usage"
PARAGRAPH_END = re.compile(r"\n\s*\n")
FIRST_SENTENCE = re.compile(rf"[^\n]{{15,{LONGEST_TITLE}}}?(?=\.(?:\s|$))")


def draft_lesson(cause: TaughtCause) -> Lesson:
    explanation, fix = _divide(cause.answer.body.strip())
    sentence = FIRST_SENTENCE.match(explanation)
    guesses = find_causes(read_example(cause.example))
    return Lesson(
        title=sentence[0].replace("`", "") if sentence else cause.example.question.title[:LONGEST_TITLE],
        family=guesses[0].family if guesses else GENERAL_FAMILY,
        explanation=explanation,
        fix=fix,
        needs_error=bool(cause.error),
        phrase="",
    )


def _divide(answer: str) -> tuple[str, str]:
    """An opening paragraph tends to say why, unless it is all there is or leads into what follows."""
    segments = pastes.segment(answer)
    if not segments or segments[0].kind != pastes.Kind.PROSE:
        return "", answer
    opening = PARAGRAPH_END.split(answer[: segments[0].span.end], maxsplit=1)[0].rstrip()
    rest = answer[len(opening) :].strip("\n")
    return (opening, rest) if rest and not opening.endswith(":") else ("", answer)
