"""What is asked for. It is drawn from the first forum and asked of both, since originals keep their ids."""

import re
from dataclasses import dataclass
from typing import Any

from psycopg import Connection

from bench.data import LONG_THREAD
from triage.similar.terms import names_in

WORD = re.compile(r"[A-Za-z_]{5,30}")
LISTED = "FROM forum_question WHERE deleted_at IS NULL AND merged_root_id IS NULL AND source <> ''"
SHUFFLED = "ORDER BY md5(forum_question.id::text)"  # the same from run to run
MOST = 5000
TEXTS = 600


@dataclass(frozen=True)
class Text:
    title: str
    body: str
    error_line: str

    @property
    def words(self) -> list[str]:
        """Those that search takes: it refuses the very commonest."""
        return [word for word in WORD.findall(self.title) if names_in(word)][:3] or ["memory"]


@dataclass(frozen=True)
class Sample:
    threads: list[int]
    busiest_threads: list[int]
    long_thread: int
    old_threads: list[int]  # from the last fifth of the list
    posts: list[int]
    old_event: int
    tags: list[str]  # of random threads, so the common ones come up most
    authors: list[str]  # likewise
    busiest_authors: list[str]
    causes: list[str]
    commonest_errors: list[str]  # fingerprints
    texts: list[Text]
    errors: list[Text]  # those with one


def draw_sample(database: Connection[Any]) -> Sample:
    def column(query: str) -> list[Any]:
        return [value for (value,) in database.execute(f"{query} LIMIT {MOST}")]

    [long_thread] = column(f"SELECT id FROM forum_question WHERE source_id = '{LONG_THREAD}'")
    listed = f"(SELECT * {LISTED} AND id <> {long_thread}) AS forum_question"
    with_posts = f"{listed} JOIN forum_post ON question_id = forum_question.id"
    with_reports = f"{with_posts} AND kind = 'question' JOIN triage_report ON post_id = forum_post.id"
    with_authors = f"{with_posts} JOIN forum_user ON forum_user.id = forum_post.author_id"
    with_tags = f"{listed} JOIN forum_taglink ON question_id = forum_question.id"
    with_tags += " JOIN forum_tag ON tag_id = forum_tag.id"
    by_age = f"(SELECT id, ntile(5) OVER (ORDER BY created_at, id) AS fifth FROM {listed}) AS forum_question"
    texts = f"SELECT title, body, error_line FROM {with_reports} WHERE length(body) > 20"
    return Sample(
        threads=column(f"SELECT id FROM {listed} {SHUFFLED}"),
        busiest_threads=column(
            f"SELECT question_id FROM {with_posts} GROUP BY 1 ORDER BY sum(length(body)) DESC, 1"
        ),
        long_thread=long_thread,
        old_threads=column(f"SELECT id FROM {by_age} WHERE fifth = 1 {SHUFFLED}"),
        posts=column(f"SELECT forum_post.id FROM {with_posts} {SHUFFLED}"),
        old_event=column("SELECT max(id) / 10 FROM forum_event")[0],
        tags=column(f"SELECT name FROM {with_tags} WHERE state <> 'removed' {SHUFFLED}, name"),
        authors=column(f"SELECT username FROM {with_authors} ORDER BY md5(forum_post.id::text)"),
        busiest_authors=column(f"SELECT username FROM {with_authors} GROUP BY 1 ORDER BY count(*) DESC, 1")[
            :3
        ],
        causes=column(f"SELECT cause FROM {with_reports} WHERE cause <> '' {SHUFFLED}"),
        commonest_errors=column(
            f"SELECT fingerprint FROM {with_reports} WHERE fingerprint <> ''"
            " GROUP BY 1 HAVING count(*) > 1 ORDER BY count(*) DESC, 1"
        )[:5],
        texts=[Text(*row) for row in database.execute(f"{texts} {SHUFFLED} LIMIT {TEXTS}")],
        errors=[
            Text(*row) for row in database.execute(f"{texts} AND error_line <> '' {SHUFFLED} LIMIT {TEXTS}")
        ],
    )
