"""What a search can be narrowed by, and the condition that each part puts on the index."""

import json
import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, Self

from django.core.exceptions import ValidationError
from django.db.models import BooleanField, F, Func, Q, Value

from forum.models import Question
from forum.models.questions import SOLVED
from forum.synonyms import find_tag
from forum.tags import current_links, tagged
from pastes.environment import canonical_name
from triage.similar.arrays import among
from triage.similar.candidates import in_threads
from triage.similar.versions import span_of

CONSTRAINT = re.compile(  # torch>=2.1   cuda = 12   torch>=2.1,<2.4
    r"(?<!\S)(?P<name>[A-Za-z][\w.-]{0,49}) ?"
    r"(?P<bounds>(?:(?:[<>!=]=|[<>=]) ?v?\d[\w.+*]{0,30},?){1,4})(?!\S)",
    re.ASCII,
)
BOUND = re.compile(r"([<>!=]+) ?v?([^,<>!=]+)")
# In PostgreSQL's JSON paths, where @ is one of a thread's releases
TESTS = {
    ">=": "@ >= {start}",
    ">": "@ >= {stop}",
    "<": "@ < {start}",
    "<=": "@ < {stop}",
    "==": "@ >= {start} && @ < {stop}",
    "=": "@ >= {start} && @ < {stop}",
    "!=": "(@ < {start} || @ >= {stop})",
}
MOST_FILTERS = 20
RARE_TAG = 3000  # links, at most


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
        tags, frameworks = (given[name].replace(",", " ").split() for name in ("tag", "framework"))
        return cls(tags, given["solved"], given["type"], frameworks, given["version"])

    def __bool__(self) -> bool:
        return self != Filters()

    def condition(self) -> Q:
        """On index entries."""
        if len(self.tags) + len(self.frameworks) + len(self.versions) > MOST_FILTERS:
            raise ValidationError(f"Use at most {MOST_FILTERS} filters.")
        condition = Q()
        for tag in self.tags:
            condition &= _has_tag(tag.lower())
        if self.solved is not None:
            condition &= in_threads(SOLVED if self.solved else ~SOLVED)
        if self.error_type:
            condition &= Q(error_type__iexact=self.error_type.rpartition(".")[2])
        if self.frameworks:
            condition &= Q(frameworks__contains=[canonical_name(name) for name in self.frameworks])
        for constraint in self.versions:
            condition &= _satisfies(constraint)
        return condition


def read_constraints(text: str) -> list[str]:
    if CONSTRAINT.sub("", text).strip(" ,"):
        raise ValidationError("Give versions like torch>=2.1 or cuda==12, with spaces between.")
    return [found[0] for found in CONSTRAINT.finditer(text)]


def _has_tag(name: str) -> Q:
    """A rare tag names its questions too, or they would be looked for among all."""
    tag = find_tag(name)
    if tag is None:
        return Q(pk__in=[])
    condition, links = in_threads(tagged(name)), current_links().filter(tag=tag)
    if links.values("question")[RARE_TAG:].exists():
        return condition
    threads = {root or pk for pk, root in links.values_list("question", "question__merged_root")}
    merged = Question.objects.filter(among("merged_root", threads)).values_list("pk", flat=True)
    return condition & among("pk", [*threads, *merged])


def _satisfies(constraint: str) -> Q:
    parts = CONSTRAINT.fullmatch(constraint)
    assert parts is not None
    spans = [(operator, span_of(version)) for operator, version in BOUND.findall(parts["bounds"])]
    tests = [TESTS[operator].format(start=span.start, stop=span.stop) for operator, span in spans if span]
    name = canonical_name(parts["name"])
    path = f"$.{json.dumps(name)}[*] ? ({' && '.join(tests)})"
    typed = Func(Value(path), template="%(expressions)s::jsonpath")
    passes = Func(F("releases"), typed, function="jsonb_path_exists", output_field=BooleanField())
    return Q(passes, releases__has_key=name)  # the key, for its index
