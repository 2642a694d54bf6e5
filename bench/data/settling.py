"""Waits out what a running forum does in the background after an import or an upgrade."""

import time
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context

import django
from tqdm import tqdm

from forum.markup import posts as markup
from forum.models import Post
from triage import analysis, recounting
from triage.models import Report
from triage.similar import neighbours

PAUSE_SECONDS = 5


def settle() -> None:
    if outdated := _outdated():
        print(f"  Waiting for the worker to redo {outdated:,} reports and posts of another version")
    while _outdated():
        time.sleep(PAUSE_SECONDS)
    # The worker would take an hour over this, as it gives way to everything else.
    if threads := list(neighbours.uncompared()):
        with ProcessPoolExecutor(mp_context=get_context("spawn"), initializer=django.setup) as pool:
            compared = pool.map(neighbours.compare, threads, chunksize=20)
            list(tqdm(compared, "Comparing threads", len(threads), leave=False, disable=None))


def recount() -> None:
    """As the worker does every five minutes."""
    recounting.recount()


def _outdated() -> int:
    current = Report.objects.filter(engine_version=analysis.version()).exclude(status=Report.Status.PENDING)
    posts = Post.objects.exclude(html_version=markup.VERSION)
    return Report.objects.count() - current.count() + posts.count()
