import pytest

from pastes.titling import title_from


@pytest.mark.parametrize(
    ("body", "title"),
    [
        ("Training stops after one epoch\n\nKeyError: 'loss'", "Training stops after one epoch"),
        ("Hello all you good people\n\nKeyError: 'loss'", "KeyError: 'loss'"),
        ("```python\nmodel.fit(x)\n```", "model.fit(x)"),
        ("![plot](https://example.org/a.png)\n\nWhy?", "Why?"),
        ("Hi\nthe loss never goes down", "the loss never goes down"),
        ("```\n```", "Untitled"),
    ],
)
def test_a_post_without_a_title_gets_its_first_line_or_else_its_error_or_else_its_first_words(body, title):
    assert title_from(body) == title
