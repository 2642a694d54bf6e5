"""From sending a question to reading its stored report, both through the API."""

import json
import secrets
import time
from dataclasses import dataclass
from itertools import chain, cycle, islice

from bench.costs import Times
from bench.sample import Sample, Text
from bench.visitors import Failure, Request, Visitor, call

LONGEST_TITLE = 200
WAIT_SECONDS = 20


@dataclass(frozen=True)
class Posting:
    times: Times
    first: float  # milliseconds, for the first post after the forum started


def measure_posting(sample: Sample, bot: Visitor, *, count: int) -> Posting:
    """Posts with an error, where the forum has enough of them."""
    seconds = [_post(text, bot) for text in islice(cycle(chain(sample.errors, sample.texts)), count)]
    return Posting(Times.of(seconds), first=seconds[0] * 1000)


def _post(text: Text, bot: Visitor) -> float:
    title = f"{text.title[:LONGEST_TITLE]} {secrets.token_hex(4)}"  # or a second run would be a double post
    started = time.perf_counter()
    question = json.loads(bot.fetch(call("questions/", title=title, body=text.body)).text)["id"]
    report = Request(f"/api/v1/questions/{question}/triage/?limit=0&wait={WAIT_SECONDS}")
    while (status := json.loads(bot.fetch(report).text)["status"]) == "pending":
        if time.perf_counter() - started > 6 * WAIT_SECONDS:
            break
    if status != "done":
        raise Failure(f"The triage of question {question} is {status}.")
    return time.perf_counter() - started
