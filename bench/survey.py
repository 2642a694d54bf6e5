"""Starts one forum, and takes the chosen measures of it."""

from dataclasses import dataclass, field, replace
from enum import StrEnum

from bench.costs import Cost, measure_cost
from bench.forums import Forum
from bench.load import Load, measure_load
from bench.memory import Footprint, measure_memory
from bench.pages import Kind
from bench.posting import Posting, measure_posting
from bench.preparing import count_threads
from bench.processes import Stack
from bench.progress import say
from bench.queries import count_queries
from bench.sample import Sample
from bench.visitors import Who, admit_visitors
from bench.weight import Scales, Weight

POSTS_FOR_EACH_REQUEST = 3


class Measure(StrEnum):
    POSTING = "posting"
    TIME = "time"
    QUERIES = "queries"
    WEIGHT = "weight"
    LOAD = "load"
    MEMORY = "memory"


@dataclass(frozen=True)
class Plan:
    measures: list[Measure]
    sample: Sample
    kinds: list[Kind]
    requests: int  # of each kind
    load_seconds: float
    idle_seconds: float

    def for_more_data(self) -> "Plan":
        """A page has the same queries and weight however many threads there are."""
        return replace(self, measures=[each for each in self.measures if each not in ("queries", "weight")])


@dataclass
class Survey:
    """Its tables go by the kind of page."""

    threads: int
    costs: dict[str, Cost] = field(default_factory=dict)
    queries: dict[str, int] = field(default_factory=dict)
    weights: dict[str, Weight] = field(default_factory=dict)
    posting: Posting | None = None
    load: Load | None = None
    memory: Footprint | None = None


def take_survey(forum: Forum, plan: Plan) -> Survey:
    with forum.running() as supervisor_id:
        with forum.connect() as database:
            stack = Stack(supervisor_id, database)
        survey, visitors, count = Survey(count_threads(forum)), admit_visitors(forum), plan.requests
        budgeted = [kind for kind in plan.kinds if kind.has_budget]
        for measure in plan.measures:
            say(f"Measuring {measure} with {survey.threads:,} threads")
            match measure:
                case Measure.POSTING:
                    posts = count * POSTS_FOR_EACH_REQUEST
                    survey.posting = measure_posting(plan.sample, visitors[Who.BOT], count=posts)
                case Measure.TIME:
                    for kind in plan.kinds:
                        survey.costs[str(kind)] = measure_cost(kind, visitors[kind.who], stack, count=count)
                case Measure.QUERIES:
                    survey.queries = count_queries(forum, budgeted, visitors, count=count)
                case Measure.WEIGHT:
                    scales = Scales()
                    for kind in budgeted:
                        survey.weights[str(kind)] = scales.weigh(kind, visitors[kind.who], count=count)
                case Measure.LOAD:
                    survey.load = measure_load(plan.kinds, visitors, seconds=plan.load_seconds)
                case Measure.MEMORY:
                    survey.memory = measure_memory(plan.kinds, visitors, stack, idle=plan.idle_seconds)
    return survey
