import re
from itertools import pairwise

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pastes import Error, errors_in, fingerprint, read, segment
from tests.pastes.damage import CONTAINERS, LOSSLESS, LOSSY
from tests.pastes.hostile import UNITS
from tests.pastes.snapshots import CASES, load

pytestmark = pytest.mark.slow

seeded = settings(derandomize=True, deadline=None, database=None, max_examples=300)

ROWS = sorted({row for case in CASES for row in load(case.stem).splitlines(keepends=True)})
posts = st.lists(st.sampled_from(UNITS) | st.sampled_from(ROWS) | st.text(max_size=8), max_size=30).map(
    "".join
)

TRACEBACKS = [
    "cpython-2.7", "cpython-recursion", "cpython-syntax-error", "dataloader-worker", "ipython-colours",
    "jax-filtered", "jax-unfiltered", "joblib-worker", "keras-layer-call", "multiprocessing-pool",
    "pytest-long", "pytest-assert",
    "pytest-dataloader-worker", "tensorflow-graph-execution", "tensorflow-in-user-code",
    "torch-compile", "torchrun",
]  # fmt: skip


def posted(paste):
    return f"Training stops.\n\n{paste}\n\nNothing else was changed."


def gist(paste):
    error = errors_in(posted(paste))[1]
    return error.type, fingerprint(error), error.frames[-1].line


@seeded
@given(posts, st.text(max_size=30))
def test_any_post_can_be_read_and_its_spans_lie_inside_it(body, title):
    reading = read(body, title=title)
    assert reading.error in (reading.errors or [None])
    for index, error in enumerate(reading.errors):
        assert error.caused_by is None or error.caused_by < index
        for span in filter(None, (*error.spans, error.headline)):
            assert 0 <= span.start <= span.end <= len(body)


@seeded
@given(posts)
def test_segments_cover_a_post_in_whole_lines_and_lose_only_fence_marks(text):
    segments = segment(text)
    assert "".join(text[each.span.start : each.span.end] for each in segments) == text
    assert all(
        text[one.span.end - 1] == "\n" and one.span.end == two.span.start for one, two in pairwise(segments)
    )
    for each in segments:
        assert each.span.start <= each.content.start <= each.content.end <= each.span.end
        lost = text[each.span.start : each.content.start] + text[each.content.end : each.span.end]
        lost = re.sub(r"</?(pre|code)\b[^<>]*>|\ufeff", "", lost)
        assert not lost.lower().replace(each.language, "", 1).strip("`~{}.> \t\r\n")


@seeded
@given(
    st.sampled_from(TRACEBACKS), st.sampled_from(list(CONTAINERS)), st.sets(st.sampled_from(list(LOSSLESS)))
)
def test_lossless_damage_leaves_the_message_and_the_frames_unchanged(name, container, damages):
    paste = load(name).strip("\n")
    damaged = CONTAINERS[container](paste) if name != "torchrun" else paste
    for damage in (each for each in LOSSLESS if each in damages):
        damaged = LOSSLESS[damage](damaged)
    before, after = errors_in(posted(paste))[1], errors_in(posted(damaged))[1]
    assert (after.type, after.message.split()) == (before.type, before.message.split())
    assert [(frame.file, frame.line) for frame in after.frames] == [
        (frame.file, frame.line) for frame in before.frames
    ]


@pytest.mark.parametrize("damage", LOSSY)
@pytest.mark.parametrize("name", [*TRACEBACKS, "rich-narrow-with-locals"])
def test_lossy_damage_leaves_the_class_the_fingerprint_and_the_failing_line_unchanged(name, damage):
    paste = load(name).strip("\n")
    assert gist(LOSSY[damage](paste)) == gist(paste)


@pytest.mark.parametrize("damage", LOSSY)
@pytest.mark.parametrize("name", ["cpython-3.13-chain-with-note", "ipython-9-chain", "pytest-short-chain"])
def test_lossy_damage_leaves_a_chain_whole(name, damage):
    errors, error = errors_in(posted(LOSSY[damage](load(name))))
    assert (error.type, error.frames[-1].line) == ("RuntimeError", 15)
    assert errors[error.caused_by].type == "JSONDecodeError"


names = st.from_regex(r"[a-z]{3,9}_[a-z]{1,4}", fullmatch=True)
numbers = st.integers(0, 10**10)
particulars = st.fixed_dictionaries(
    {
        "n": numbers,
        "name": names,
        "shape": st.lists(st.none() | numbers, min_size=1, max_size=5).map(tuple),
        "size": st.builds("{:.2f} {}".format, st.floats(0, 999), st.sampled_from(["MiB", "GiB", "bytes"])),
        "path": st.builds(
            "{}{}.pt".format, st.sampled_from(["/srv/a/", "./", "C:\\runs\\", "out/", ""]), names
        ),
        "address": st.integers(2**32, 2**48).map(hex),
    }
)
MESSAGES = (
    "mat1 and mat2 shapes cannot be multiplied ({n}x{n} and 3x{n})",
    "Shapes {shape} and (1, 2) are incompatible",
    "Unable to allocate {size} for an array with shape {shape} and data type float64",
    "[Errno 2] No such file or directory: '{path}'",
    "Could not read {path} at offset {n}",
    "Error processing property '{name}' of <Cache at {address}>",
    "index {n} is out of bounds for dimension 0 with size {n}",
)


@seeded
@given(st.sampled_from(MESSAGES), particulars, particulars)
def test_other_shapes_sizes_and_paths_leave_the_fingerprint_unchanged(message, one, other):
    first, second = (Error("ValueError", message.format(**values)) for values in (one, other))
    assert fingerprint(first) == fingerprint(second)
