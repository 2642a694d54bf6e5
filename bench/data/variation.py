"""How copies of a thread differ from it.

Terms, errors, tags and authors follow one rule. Where n threads have a value, each copy of them has a new one
instead with the chance NOVELTY / n. So common values become ten times as common, while rare ones mostly stay
rare and grow in number. That is absolute discounting, by which language models allow for unseen words.
"""

import struct
from typing import Any

import numpy as np
from numpy.typing import NDArray
from psycopg import Connection, Cursor

from bench.data import TIMES
from triage.similar.terms import DIMENSIONS

NOVELTY = 0.7
NEW_SPELLINGS = 12  # of each term. Copies draw from them, so that some new terms recur.
DRIFT = 0.5  # leaves a vector at a cosine of about 0.85 from its original
INTEGER_OID = 23

# A row for each copy of each thread: how much earlier it was asked, and whether its error is a new one.
THREADS = f"""
    CREATE TEMPORARY TABLE copied_thread ON COMMIT DROP AS
    SELECT id AS question, copy, random() * interval '7 days' AS earlier, (random() * 9999)::int AS number,
        random() * holders < {NOVELTY} AS has_new_error
    FROM (
        SELECT id, count(*) OVER (PARTITION BY fingerprint) AS holders
        FROM forum_question LEFT JOIN triage_indexentry ON question_id = id
    ) AS thread, generate_series(1, {TIMES - 1}) AS copy
"""
ORIGINALS = f"""
    SELECT question_id, sparsevec_send(weights),
        ARRAY(SELECT term FROM unnest(terms) AS term WHERE term >= {DIMENSIONS}) AS joints,
        halfvec_send(vector)
    FROM triage_indexentry ORDER BY 1
"""
ENTRIES = """
    CREATE TEMPORARY TABLE copied_entry ON COMMIT DROP AS
    SELECT question_id AS question, 0 AS copy, terms, weights, vector FROM triage_indexentry WITH NO DATA
"""


def stage_threads(database: Connection[Any]) -> None:
    database.execute(THREADS)
    database.execute("ANALYZE copied_thread")


def stage_entries(database: Connection[Any]) -> None:
    """Terms and vectors are varied here and sent as PostgreSQL stores them, since SQL is slow at arrays."""
    rows = Cursor(database).execute(ORIGINALS, binary=True).fetchall()
    terms = [np.frombuffer(weights, ">i4", (len(weights) - 12) // 8, offset=12) for _, weights, *_ in rows]
    vocabulary, holders = np.unique(np.concatenate(terms), return_counts=True)
    vectors = np.array([_unpack_vector(vector) for *_, vector in rows if vector])
    chance = np.random.default_rng(0)

    database.execute(ENTRIES)
    with database.cursor().copy("COPY copied_entry FROM STDIN (FORMAT binary)") as staged:
        staged.set_types(["int8", "int4", "bytea", "bytea", "bytea"])
        for (question, weights, joints, vector), held in zip(rows, terms, strict=True):
            values = np.frombuffer(weights, ">f4", offset=12 + 4 * len(held))
            novelty = NOVELTY / holders[np.searchsorted(vocabulary, held)]
            for copy in range(1, TIMES):
                varied, places = np.unique(_vary_terms(held, novelty, chance), return_index=True)
                moved = vector and vector[:4] + _move(_unpack_vector(vector), vectors, chance)
                all_terms = _pack_array(np.append(varied, joints))  # the text is the same, and so its joints
                staged.write_row((question, copy, all_terms, _pack_sparse(varied, values[places]), moved))
    database.execute("ANALYZE copied_entry (question, copy)")


def _vary_terms(
    terms: NDArray[np.int32], novelty: NDArray[np.float64], chance: np.random.Generator
) -> NDArray[np.int64]:
    """Terms are hashes, so any other number stands for another word."""
    spellings = chance.integers(1, NEW_SPELLINGS + 1, len(terms))
    is_new = chance.random(len(terms)) < novelty
    return (terms + is_new * spellings * 2_654_435_761) % DIMENSIONS


def _move(vector: NDArray[np.float32], others: NDArray[np.float32], chance: np.random.Generator) -> bytes:
    """Towards one real thread and away from another. Plain noise would move it away from every query."""
    towards, away = others[chance.integers(len(others), size=2)]
    moved = vector + DRIFT * (towards - away)
    return bytes((moved / np.linalg.norm(moved)).astype(">f2"))


def _unpack_vector(packed: bytes) -> NDArray[np.float32]:
    return np.frombuffer(packed, ">f2", offset=4).astype(np.float32)


def _pack_array(numbers: NDArray[np.int64]) -> bytes:
    items = np.full((len(numbers), 2), 4, ">i4")  # each is its size in bytes, then its value
    items[:, 1] = numbers
    return struct.pack(">5i", 1, 0, INTEGER_OID, len(numbers), 1) + items.tobytes()


def _pack_sparse(terms: NDArray[np.int64], values: NDArray[np.float32]) -> bytes:
    return struct.pack(">3i", DIMENSIONS, len(terms), 0) + terms.astype(">i4").tobytes() + values.tobytes()
