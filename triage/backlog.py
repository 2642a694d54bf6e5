"""Works off imported posts, which nobody is waiting on."""

from collections.abc import Iterator

from triage import analysis
from triage.similar import index


def size() -> int:
    return analysis.due_posts(urgent=False).count()


def work_off() -> Iterator[int]:
    """Yields how many posts it has done since it last yielded, and ends when all are searchable."""
    for post_id in analysis.due_posts(urgent=False):
        analysis.analyse_post(post_id)
        yield 1
    index.count_terms()
