"""Any text at all can be read for its environment and frameworks, and in little time."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pastes.environment import read_facts
from pastes.frameworks import find_frameworks
from tests.effort import within

FRAGMENTS = [
    *("torch", "CUDA", "python", "cuda/cudnn", "version", "tf.", "RTX ", "T4", "Windows", "import "),
    *("1.2", "3.10", "11", "+cu121", "-cp39-", "/home/", "C:\\", "(e.g. ", "<!--", "-->", "###"),
    *(" ", "\n", ":", ",", "(", ")", "\0", "\ud800", "İ", "😀"),
]
TEXTS = st.lists(st.sampled_from(FRAGMENTS) | st.text(max_size=4), max_size=25).map("".join)
HOSTILE = [
    *("torch ", "torch 1.1, 1.2, 1.3, ", "cuda 11 ", "python version:\n", "tensorflow version (", "1."),
    *("(e.g. ", "- [ ] ", "<!--", "<!---->", "/a", "liba.", "rtx 3090 ", "windows ", "from torch.", " "),
]


@settings(derandomize=True, max_examples=300, deadline=None)
@given(TEXTS)
def test_any_text_gives_distinct_facts_whose_evidence_is_in_it(text):
    facts = read_facts(text)
    assert len({(fact.name, fact.value) for fact in facts}) == len(facts)
    assert all(fact.evidence and fact.evidence in text for fact in facts)


@settings(derandomize=True, max_examples=300, deadline=None)
@given(TEXTS)
def test_any_text_gives_a_few_distinct_frameworks(text):
    frameworks = find_frameworks(text, errors=[], facts=read_facts(text))
    assert len(set(frameworks)) == len(frameworks) <= 4


@pytest.mark.parametrize("unit", HOSTILE)
def test_the_longest_hostile_text_is_read_quickly(unit):
    text = unit * (500_000 // len(unit))
    assert within(1, lambda: find_frameworks(text, errors=[], facts=read_facts(text)))
