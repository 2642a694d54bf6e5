import pytest

import pastes
from tests import texts
from triage.causes import find_causes, load_catalogue
from triage.causes.loader import CATALOGUE, read_files
from triage.causes.patterns import needed_words
from triage.causes.skimming import skim_catalogue, skim_words

ENTRIES = load_catalogue().entries


def test_skimming_finds_the_words_that_parsing_does_or_else_passes_nothing_over():
    for entry, text in zip(ENTRIES, read_files(CATALOGUE).values(), strict=True):
        parsed = set()
        for condition in entry.when:
            words = [word for pattern in condition.patterns.get("message", ()) for word in pattern.words]
            parsed.update(words or [name.lower().encode() for name in condition.types] or [b""])

        assert skim_words(text) == parsed or b"" in skim_words(text), entry.id


@pytest.mark.parametrize("step", [40, pytest.param(1, marks=pytest.mark.slow)])
def test_a_skimmed_catalogue_gives_the_same_causes(step):
    posts = [post for entry in ENTRIES[::step] for post in (*entry.examples, *entry.near_misses)]
    for reading in map(pastes.read, [*posts, texts.CHAIN, ""]):
        assert find_causes(reading, skim_catalogue(reading)) == find_causes(reading)


def test_most_causes_are_passed_over():
    assert len(skim_catalogue(pastes.read(texts.SHAPE_ERROR)).entries) < len(ENTRIES) / 6


@pytest.mark.parametrize(
    "tables",
    [
        "[[when]]\ntypes = 'KeyError'\nmessage='shape'",
        "[[when]]\ntext = 'KeyError'\n\n[[unless]]\nmessage = 'shape'",
        "[[when]]\nmessage = 'shape'\n\n[[ when ]]\nmessage = 'size'",
        "[[when]]\nmessage = [\n  'shape',  # or\n  'size',\n]",
        "[[when]]\nmessage = '''\nshape'''",
        '[[when]]\nmessage = """shape"""',
        '[[when]]\nmessage = "sh\\u0061pe"',
        "when = [{message = 'shape'}]",
    ],
)
def test_a_cause_that_is_not_plainly_written_is_never_passed_over(tables):
    assert b"" in skim_words(f"+++\ntitle = 'x'\n{tables}\n+++\n")


@pytest.mark.parametrize(
    ("source", "words"),
    [
        ("(?:expected|found) a", "expected found"),
        ("(?P<placeholder>bad) a", "bad"),
        ("(?:expected|found)? a", "a"),
        ("(?:expected){0,2} a", "a"),
        ("(?:expected|) a", "a"),
        ("(?i)a(?-i:big|(?:larger|x*)pot)|b", "big pot b"),
        (r"\(expected|[(]found", "expected found"),
    ],
)
def test_words_are_taken_from_the_groups_that_must_match(source, words):
    assert needed_words(source) == tuple(words.encode().split())
