"""A steady stream of questions, answers and edits, which remembers what the forum acknowledged."""

import itertools
import threading
import time
from collections import Counter
from dataclasses import dataclass, field

import urllib3

from tests.forums import eventually

PAUSE_SECONDS = 0.25
LONGEST_PAUSE_SECONDS = 1.5
SETTLING_SECONDS = 120
POSTS = """
SELECT post.body, revision.body, post.body_html, report.status, report.error_line, report.generation,
    (SELECT count(*) FROM forum_event WHERE post_id = post.id AND kind = 'triaged')
FROM forum_post AS post
JOIN forum_revision AS revision ON revision.post_id = post.id AND revision.number = post.revision
JOIN triage_report AS report ON report.post_id = post.id
WHERE post.question_id = %s AND (post.id = %s OR post.kind = 'question' AND %s)
"""
numbers = itertools.count(1)


def failing_with(message):
    traceback = 'Traceback (most recent call last):\n  File "/srv/app/train.py", line 7, in main\n    step()'
    return f"It stops here:\n\n{traceback}\nRuntimeError: {message}"


@dataclass
class Written:
    question: int
    answer: int | None
    # The last that was acknowledged, and any later ones whose reply was lost.
    messages: list[str] = field(default_factory=list)

    @property
    def path(self):
        return f"answers/{self.answer}/" if self.answer else f"questions/{self.question}/"


class Stream:
    """Ada asks and Bob answers, through each of the web servers in turn."""

    def __init__(self, site, servers):
        self.site, self._servers = site, itertools.cycle(servers)
        self.written = []
        self.acknowledged = self.refused = 0
        self._stopping = threading.Event()
        self._thread = threading.Thread(target=self._flow)

    def __enter__(self):
        self._thread.start()
        self.flow_on()
        return self

    def __exit__(self, failure, *details):
        try:
            if not failure:
                self.flow_on()
        finally:
            self._stopping.set()
            self._thread.join()
        if not failure:
            self._check()

    def flow_on(self):
        """Returns once each kind of write has been acknowledged again."""
        enough = self.acknowledged + 4
        eventually(lambda: self.acknowledged >= enough, SETTLING_SECONDS)

    def recover(self, *questions):
        """Waits until the forum has triaged one more post, all before it and these. `-s` shows how long."""
        started, count = time.monotonic(), len(self.written)
        eventually(lambda: len(self.written) > count, SETTLING_SECONDS)
        for post in [*self.written[: count + 1], *(Written(each, None) for each in questions)]:
            eventually(lambda post=post: self._stored(post)[3] != "pending", SETTLING_SECONDS)
        print(f"recovered after {time.monotonic() - started:.1f} s")

    def _flow(self):
        pause = 0
        for step in itertools.cycle([self._ask, self._answer, self._edit]):
            if self._stopping.wait(pause):
                return
            started = time.monotonic()
            if self.written or step == self._ask:
                step(f"step {next(numbers)} failed.")
            # A busy machine gets a slower stream, which it can keep up with.
            pause = min(max(PAUSE_SECONDS, 6 * (time.monotonic() - started)), LONGEST_PAUSE_SECONDS)

    def _ask(self, message):
        if made := self._send("ada", "POST", "questions/", message, title="Training stops"):
            self.written.append(Written(made["id"], None, [message]))

    def _answer(self, message):
        question = self.written[-1].question
        if made := self._send("bob", "POST", f"questions/{question}/answers/", message):
            self.written.append(Written(question, made["id"], [message]))

    def _edit(self, message):
        post = self.written[-1 - self.acknowledged % min(len(self.written), 4)]
        post.messages.append(message)
        if self._send("bob" if post.answer else "ada", "PATCH", post.path, message):
            post.messages[:] = [message]

    def _send(self, member, method, path, message, **fields):
        try:
            reply = next(self._servers).call(
                method, path, self.site.tokens[member], json={"body": failing_with(message), **fields}
            )
        except urllib3.exceptions.HTTPError:
            reply = None
        if reply is None or reply.status >= 300:
            self.refused += 1
            return None
        self.acknowledged += 1
        return reply.json()

    def _stored(self, post):
        [row] = self.site.rows(POSTS, post.question, post.answer, post.answer is None)
        return row

    def _check(self):
        for post in self.written:
            eventually(lambda post=post: self._stored(post)[3] != "pending", SETTLING_SECONDS)
            body, last_revision, html, status, error_line, requests, announcements = self._stored(post)
            message = body.rpartition("RuntimeError: ")[2]
            assert body == last_revision == failing_with(message)
            assert message in post.messages
            assert message in html
            assert (status, error_line) == ("done", f"RuntimeError: {message}")
            assert 1 <= announcements <= requests
        eventually(lambda: all(self.copies_sent()), SETTLING_SECONDS)

    def copies_sent(self):
        """For each post, how often its webhook came if it is a question, or its mail if it is an answer."""
        hooks = Counter(each.json["data"]["question"]["id"] for each in list(self.site.receiver.received))
        letters = [letter.get_content().replace("\r", "") for letter in list(self.site.mail.received)]
        return [
            sum(f"#post-{post.answer}\n" in text for text in letters) if post.answer else hooks[post.question]
            for post in self.written
        ]
