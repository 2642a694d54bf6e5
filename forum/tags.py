"""Tag names, and which tags a thread has now.

A thread has its own tags and those of the questions merged into it, less any that a person removed from it
or from a question that they came through.
"""

import re
from collections import Counter
from collections.abc import Iterable

from django.core.exceptions import ValidationError
from django.db.models import BooleanField, Case, Count, Exists, F, Func, OuterRef, Q, QuerySet, When

from forum import limits
from forum.access import listed_questions
from forum.arrays import among
from forum.models import Question, TagLink
from forum.prepared import prepared
from forum.synonyms import canonical_names, find_tag
from pastes.secrets import redact

TAG_NAME = re.compile(r"\w[\w+#.-]*")  # scikit-learn, c++, python-3.11


class _RemovedOnTheWay(Func):
    """Whether a person removed a link's tag from any question down the chain that it is merged along."""

    # Look-ups, not joins: those are planned as scans of the whole table, once for each link.
    template = f"""EXISTS (
        WITH RECURSIVE way (question_id, tag_id) AS (
            SELECT %(expressions)s
            UNION SELECT (SELECT merged_into_id FROM forum_question WHERE id = way.question_id), tag_id
            FROM way
        )
        SELECT FROM way WHERE '{TagLink.State.REMOVED}' = (
            SELECT state FROM forum_taglink WHERE question_id = way.question_id AND tag_id = way.tag_id
        )
    )"""
    output_field = BooleanField()

    def __init__(self) -> None:
        super().__init__("question__merged_into", "tag")


def split_tags(typed: str) -> list[str]:
    return typed.replace(",", " ").split()


def tag_changes(shown: str, typed: str) -> tuple[list[str], list[str]]:
    """The names that a person added to those a form showed, and the names that they took out."""
    before, after = split_tags(shown), split_tags(typed)
    kept = {name.lower() for name in after}
    added = [name for name in after if name.lower() not in before]
    return added, [name for name in before if name not in kept]


def clean_tag(name: str) -> str:
    """Lower-case it, or say what is wrong."""
    if redact(name).kinds:
        raise ValidationError("One of these tags looks like a secret key. Remove it.")
    name = name.lower()  # first, since it can change a name's length and letters
    if len(name) > limits.TAG:
        raise ValidationError(f"A tag has at most {limits.TAG} characters.")
    if not TAG_NAME.fullmatch(name):
        raise ValidationError(f"“{name}” cannot be a tag. Use letters, digits and + # . - only.")
    return name


def clean_tags(names: Iterable[str]) -> list[str]:
    """Clean each and drop repeats."""
    cleaned: dict[str, None] = {}
    for name in names:
        cleaned[clean_tag(name)] = None
        if len(cleaned) > limits.TAGS:
            raise ValidationError(f"Use at most {limits.TAGS} tags.")
    return list(cleaned)


def resolve_tags(names: Iterable[str]) -> list[str]:
    """Each name's canonical form, in order and without repeats."""
    return list(dict.fromkeys(canonical_names(names).values()))


def current_links() -> QuerySet[TagLink]:
    return TagLink.objects.exclude(state=TagLink.State.REMOVED)


def tagged(tag_name: str) -> Q:
    """Filters questions by a tag or a synonym of it. Looking the name up costs one query."""
    tag = find_tag(tag_name)
    if tag is None:
        return Q(pk__in=[])
    # Unlike a union of ids, this lets a list stop at the end of its page.
    own = current_links().filter(tag=tag, question=OuterRef("pk"))
    inherited = inherited_links().filter(tag=tag, question__merged_root=OuterRef("pk"))
    return Q(Exists(own)) | Q(Exists(inherited))


def tags_by_question(question_ids: list[int]) -> dict[int, list[str]]:
    """Own tags come first. One query."""
    rows = _links_of(question_ids)
    tags: dict[int, list[str]] = {question_id: [] for question_id in question_ids}
    for question_id, _, name, _ in rows:
        if question_id in tags:
            tags[question_id].append(name)
    for _, root_id, name, is_removed in rows:
        if root_id in tags and not is_removed and name not in tags[root_id]:
            tags[root_id].append(name)
    return tags


def tags_of(question: Question) -> list[str]:
    return tags_by_question([question.pk])[question.pk]


def tag_counts() -> list[tuple[str, int]]:
    """Each tag in use with its number of threads, most used first."""
    listed = listed_questions()
    own = current_links().filter(question__in=listed)
    inherited = inherited_links().filter(question__merged_root__in=listed)
    counts = Counter(dict(own.values_list("tag__name").annotate(Count("pk"))))
    counts.update(
        dict(inherited.values_list("tag__name").annotate(Count("question__merged_root", distinct=True)))
    )
    return sorted(counts.items(), key=lambda count: (-count[1], count[0]))


def inherited_links() -> QuerySet[TagLink]:
    """Those of merged questions, where the thread has no word of its own on the tag."""
    own = TagLink.objects.filter(question=OuterRef("question__merged_root"), tag=OuterRef("tag"))
    merged = current_links().filter(question__merged_root__isnull=False, question__deleted_at=None)
    is_direct = Q(question__merged_into=F("question__merged_root"))
    return merged.exclude(Exists(own)).filter(is_direct | ~Q(_RemovedOnTheWay()))


@prepared
def _links_of(question_ids: list[int]) -> QuerySet[TagLink, tuple[int, int | None, str, bool | None]]:
    merged = among("merged_root", question_ids) & Q(deleted_at=None)
    links = current_links().filter(question__in=Question.objects.filter(among("pk", question_ids) | merged))
    is_removed = Case(When(question__merged_into__isnull=False, then=_RemovedOnTheWay()))
    return links.order_by("pk").values_list("question", "question__merged_root", "tag__name", is_removed)
