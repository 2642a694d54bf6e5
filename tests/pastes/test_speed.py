"""No post, however hostile, takes long to read."""

import pytest

from pastes import errors_in, read, segment
from tests.effort import within
from tests.pastes.hostile import LEADS, NUMBERED, UNITS, fill, numbered

BUDGET = 2.0


def shapes(unit, size):
    yield from (fill(unit, lead=lead, size=size) for lead in LEADS)
    if "\n" not in unit:
        yield from (fill(unit, row=row, size=size) for row in (60, 3_000))


def test_no_pattern_is_quadratic_on_a_long_line():
    # At this size a quadratic pattern takes seconds, and a linear one a few hundredths.
    for unit in (unit for unit in UNITS if "\n" not in unit):
        assert within(0.6, errors_in, fill(unit, lead=LEADS[2], size=40_000)), unit


@pytest.mark.slow
@pytest.mark.parametrize("unit", UNITS, ids=lambda unit: ascii(unit[:24]))
def test_the_largest_hostile_post_is_read_in_time(unit):
    for text in shapes(unit, 500_000):
        assert within(BUDGET, read, text)


@pytest.mark.slow
@pytest.mark.parametrize("pattern", NUMBERED, ids=lambda pattern: ascii(pattern[-24:]))
def test_the_largest_post_of_distinct_errors_is_read_and_divided_in_time(pattern):
    text = numbered(pattern)
    assert within(BUDGET, read, text)
    assert within(BUDGET, segment, text)


@pytest.mark.parametrize("row", [20, 600])
def test_a_post_that_nearly_repeats_its_title_without_end_is_read_in_time(row):
    title = " ".join(f"not a{number}" for number in range(55))
    text = fill("a1 not not a2 a3 ", row=row)
    assert within(BUDGET, lambda body: read(body, title=title), text)
