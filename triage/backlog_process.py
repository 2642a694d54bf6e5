"""What a process of the backlog's pool runs. It is imported before Django is set up."""

import multiprocessing
import os
import signal
import threading
from collections.abc import Sequence

import django
from django.db import connection


def start() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # on Ctrl-C, its parent lets it finish the chunk in hand
    threading.Thread(target=_end_with_parent, daemon=True).start()
    django.setup()
    with connection.cursor() as cursor:
        cursor.execute("SET synchronous_commit = off")  # a result that a crash loses is only pending again


def analyse(post_ids: Sequence[int]) -> None:
    from triage.analysis import analyse_post

    for post_id in post_ids:
        analyse_post(post_id)


def _end_with_parent() -> None:
    """A pool's processes would otherwise outlive a parent that was killed."""
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)
