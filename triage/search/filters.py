"""What a search can be narrowed by, and the conditions that those filters put on the index."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple, Self

from django.core.exceptions import ValidationError
from django.db.models import OuterRef, Q, QuerySet
from django.db.models.functions import Coalesce

from forum.arrays import among
from forum.models import Question
from forum.models.questions import SOLVED
from forum.subqueries import has_row
from forum.synonyms import find_tag
from forum.tags import current_links, split_tags, tagged
from pastes.environment import canonical_name
from triage.models import Facet
from triage.similar.candidates import in_threads
from triage.similar.facets import framework_facet, type_facet, version_facet
from triage.similar.versions import span_of

CONSTRAINT = re.compile(  # torch>=2.1   cuda = 12   torch>=2.1,<2.4
    r"(?<!\S)(?P<name>[A-Za-z][\w.-]{0,49}) ?"
    r"(?P<bounds>(?:(?:[<>!=]=|[<>=]) ?v?\d[\w.+*]{0,30},?){1,4})(?!\S)",
    re.ASCII,
)
BOUND = re.compile(r"([<>!=]+) ?v?([^,<>!=]+)")
MOST_FILTERS = 20
RARE = 3000  # threads, at most


@dataclass
class Filters:
    """All must hold."""

    tags: list[str] = field(default_factory=list)
    solved: bool | None = None
    error_type: str = ""
    frameworks: list[str] = field(default_factory=list)
    versions: list[str] = field(default_factory=list)  # each a match of CONSTRAINT

    @classmethod
    def from_fields(cls, given: Mapping[str, Any]) -> Self:
        """From the cleaned fields that the page and the API share."""
        tags, frameworks = (split_tags(given[name]) for name in ("tag", "framework"))
        return cls(tags, given["solved"], given["type"], frameworks, given["version"])

    def __bool__(self) -> bool:
        return self != Filters()

    def conditions(self) -> "Conditions":
        if len(self.tags) + len(self.frameworks) + len(self.versions) > MOST_FILTERS:
            raise ValidationError(f"Use at most {MOST_FILTERS} filters.")
        facets = list(self._facets())
        rare = [ids for ids in (*map(_if_rare_tag, self.tags), *map(_if_rare, facets)) if ids is not None]
        ids = set.intersection(*rare) if rare else None
        return Conditions(self._on_threads(), facets, ids, only_solved=bool(self.solved))

    def _on_threads(self) -> Q:
        condition = Q(*(tagged(tag) for tag in self.tags))
        if self.solved is not None:
            condition &= SOLVED if self.solved else ~SOLVED
        return condition

    def _facets(self) -> Iterator["Wanted"]:
        yield from map(_version_within, self.versions)
        if self.error_type:
            yield Wanted(type_facet(self.error_type.rpartition(".")[2]))
        for name in self.frameworks:
            yield Wanted(framework_facet(canonical_name(name)))


class Wanted(NamedTuple):
    """A facet that a question must have."""

    name: str
    ranks: Q = Q()

    @property
    def rows(self) -> QuerySet[Facet]:
        return Facet.objects.filter(self.ranks, name=self.name)

    def held_by(self, question: str) -> Q:
        return has_row(self.rows.filter(question=OuterRef(question)))


@dataclass(frozen=True)
class Conditions:
    on_threads: Q
    facets: list[Wanted]  # which a question merged into the thread may have for it
    ids: set[int] | None  # every question that may pass, if a filter is rare enough to list them
    only_solved: bool  # `on_threads` says so too, but this leads to an index of their entries

    def on_ids(self, question: str) -> Q:
        """It rules out nothing more, but leads PostgreSQL straight to them."""
        return Q() if self.ids is None else among(question, self.ids)

    @property
    def on_entries(self) -> Q:
        condition = self.on_ids("pk") & Q(*(facet.held_by("pk") for facet in self.facets if facet.ranks))
        if self.facets:
            condition &= Q(facets__contains=[facet.name for facet in self.facets])
        if self.only_solved:
            condition &= Q(may_be_solved=True)
        return condition & in_threads(self.on_threads) if self.on_threads else condition


def read_constraints(text: str) -> list[str]:
    if CONSTRAINT.sub("", text).strip(" ,"):
        raise ValidationError("Give versions like torch>=2.1 or cuda==12, with spaces between.")
    return [found[0] for found in CONSTRAINT.finditer(text)]


def _if_rare(facet: Wanted) -> set[int] | None:
    questions = facet.rows.values_list("question", flat=True)
    return None if questions[RARE:].exists() else set(questions)


def _if_rare_tag(name: str) -> set[int] | None:
    """The questions of every thread that may have the tag."""
    links = current_links().filter(tag=find_tag(name))
    if links.values("question")[RARE:].exists():
        return None
    threads = set(links.values_list(Coalesce("question__merged_root", "question"), flat=True))
    return threads.union(Question.objects.filter(among("merged_root", threads)).values_list("pk", flat=True))


def _version_within(constraint: str) -> Wanted:
    parts = CONSTRAINT.fullmatch(constraint)
    assert parts is not None
    spans = [(operator, span_of(version)) for operator, version in BOUND.findall(parts["bounds"])]
    ranks = Q(*(_compared(operator, span) for operator, span in spans if span))
    return Wanted(version_facet(canonical_name(parts["name"])), ranks)


def _compared(operator: str, span: range) -> Q:
    below, above = Q(rank__lt=span.start), Q(rank__gte=span.stop)
    from_it, up_to_it = Q(rank__gte=span.start), Q(rank__lt=span.stop)
    others = {"<": below, ">": above, ">=": from_it, "<=": up_to_it, "!=": below | above}
    return others.get(operator, from_it & up_to_it)
