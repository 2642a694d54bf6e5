"""Gathers threads into batches of bounded size."""

import time
from collections.abc import Iterable, Iterator

from forum.importers.records import Thread

# A batch is one transaction, and the most that an interruption can undo.
BATCH_THREADS = 100
BATCH_CHARACTERS = 2_000_000
BATCH_SECONDS = 5


def batches(threads: Iterable[Thread]) -> Iterator[list[Thread]]:
    """No batch holds an id twice, since a thread is matched against what was stored before its batch."""
    batch: dict[str, Thread] = {}
    characters, started = 0, time.monotonic()
    for thread in threads:
        earlier = batch.get(thread.key.id)
        if earlier and earlier.key == thread.key and thread.opening is None:
            earlier.answers.extend(thread.answers)
            earlier.duplicate_of = earlier.duplicate_of or thread.duplicate_of
        else:
            is_full = len(batch) >= BATCH_THREADS or characters >= BATCH_CHARACTERS
            if batch and (earlier or is_full or time.monotonic() - started > BATCH_SECONDS):
                yield list(batch.values())
                batch, characters, started = {}, 0, time.monotonic()
            batch[thread.key.id] = thread
        characters += sum(len(message.body) for message in thread.messages())
    if batch:
        yield list(batch.values())
