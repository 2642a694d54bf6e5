"""What a search can be narrowed by, and the condition that each part puts on the index."""

import json
import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple, Self

from django.core.exceptions import ValidationError
from django.db.models import BooleanField, F, Func, Q, Value
from django.db.models.functions import Coalesce

from forum.arrays import among
from forum.models import Question
from forum.models.questions import SOLVED
from forum.synonyms import find_tag
from forum.tags import current_links, split_tags, tagged
from pastes.environment import canonical_name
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
        tags, frameworks = (split_tags(given[name]) for name in ("tag", "framework"))
        return cls(tags, given["solved"], given["type"], frameworks, given["version"])

    def __bool__(self) -> bool:
        return self != Filters()

    def conditions(self) -> "Conditions":
        if len(self.tags) + len(self.frameworks) + len(self.versions) > MOST_FILTERS:
            raise ValidationError(f"Use at most {MOST_FILTERS} filters.")
        return Conditions(self._on_threads(), self._on_entries(), Q(*map(_if_rare, self.tags)))

    def _on_threads(self) -> Q:
        condition = Q(*(tagged(tag) for tag in self.tags))
        if self.solved is not None:
            condition &= SOLVED if self.solved else ~SOLVED
        return condition

    def _on_entries(self) -> Q:
        condition = Q(*map(_satisfies, self.versions))
        if self.error_type:
            condition &= Q(error_type__iexact=self.error_type.rpartition(".")[2])
        if self.frameworks:
            condition &= Q(frameworks__contains=[canonical_name(name) for name in self.frameworks])
        return condition


class Conditions(NamedTuple):
    on_threads: Q
    on_entries: Q  # which a question merged into the thread may meet for it
    on_ids: Q  # of either. It rules out nothing more, but leads PostgreSQL straight to a rare tag's threads.

    @property
    def both(self) -> Q:
        """On index entries."""
        return self.on_ids & self.on_entries & (in_threads(self.on_threads) if self.on_threads else Q())


def read_constraints(text: str) -> list[str]:
    if CONSTRAINT.sub("", text).strip(" ,"):
        raise ValidationError("Give versions like torch>=2.1 or cuda==12, with spaces between.")
    return [found[0] for found in CONSTRAINT.finditer(text)]


def _if_rare(tag_name: str) -> Q:
    """The questions of every thread that may have the tag, unless there are many."""
    links = current_links().filter(tag=find_tag(tag_name))
    if links.values("question")[RARE_TAG:].exists():
        return Q()
    threads = set(links.values_list(Coalesce("question__merged_root", "question"), flat=True))
    merged = Question.objects.filter(among("merged_root", threads)).values_list("pk", flat=True)
    return among("pk", [*threads, *merged])


def _satisfies(constraint: str) -> Q:
    parts = CONSTRAINT.fullmatch(constraint)
    assert parts is not None
    spans = [(operator, span_of(version)) for operator, version in BOUND.findall(parts["bounds"])]
    tests = [TESTS[operator].format(start=span.start, stop=span.stop) for operator, span in spans if span]
    name = canonical_name(parts["name"])
    path = f"$.{json.dumps(name)}[*] ? ({' && '.join(tests)})"
    typed = Func(Value(path), template="%(expressions)s::jsonpath")
    # PostgreSQL can tell how many rows pass an operator, but not a function.
    passes = Func(
        F("releases"), typed, template="%(expressions)s", arg_joiner=" @? ", output_field=BooleanField()
    )
    return Q(passes, releases__has_key=name)  # the key, for its index
