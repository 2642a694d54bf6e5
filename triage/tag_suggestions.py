"""Tags that a thread might want, each with why."""

from collections import Counter
from dataclasses import dataclass

from forum.access import listed_questions
from forum.models import Post, Question, TagLink
from forum.synonyms import canonical_names
from forum.tags import tags_by_question
from triage.models import Report, Resemblance

SIMILAR_THREADS = 10
MOST_SUGGESTIONS = 8


@dataclass(frozen=True)
class Suggestion:
    name: str
    why: str


def tag_suggestions(question: Question) -> list[Suggestion]:
    """Leaves out the tags that it has, and those that a person took from it."""
    reports = Report.objects.filter(post__question=question, post__kind=Post.Kind.QUESTION)
    frameworks, family = reports.values_list("data__frameworks", "data__causes__0__family").get()
    similar = Resemblance.objects.filter(question=question, other__in=listed_questions()).order_by("-score")
    tags = tags_by_question([question.pk, *similar.values_list("other", flat=True)[:SIMILAR_THREADS]])
    removed = question.tag_links.filter(state=TagLink.State.REMOVED).values_list("tag__name", flat=True)
    settled = {*tags.pop(question.pk), *removed}

    reasons = dict.fromkeys(frameworks or [], "Used in the post")
    if family and f"{family}s" not in settled:
        reasons.setdefault(family, "The cause's family")
    for name, threads in Counter(name for names in tags.values() for name in names).most_common():
        reasons.setdefault(name, "On a similar thread" if threads == 1 else f"On {threads} similar threads")

    suggestions: dict[str, Suggestion] = {}
    for given, name in canonical_names(reasons).items():
        if name not in settled:
            suggestions.setdefault(name, Suggestion(name, reasons[given]))
    return list(suggestions.values())[:MOST_SUGGESTIONS]
