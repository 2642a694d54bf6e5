import re

import pytest

from forum.markup.posts import render_post
from tests.html import Document


def compact(text):
    return re.sub(r"\s*\n\s*", "", render_post(text))


@pytest.mark.parametrize(
    ("text", "html"),
    [
        ("one\ntwo", "<p>one<br>two</p>"),
        ("I tried:\n- this\n- that", "<p>I tried:</p><ul><li>this</li><li>that</li></ul>"),
        ("Steps:\n1) run\n2) wait", "<p>Steps:</p><ol><li>run</li><li>wait</li></ol>"),
        ("- a\n  - b\n- c", "<ul><li>a<ul><li>b</li></ul></li><li>c</li></ul>"),
        ("1. a\n   - b\n2. c", "<ol><li>a<ul><li>b</li></ul></li><li>c</li></ol>"),
        ("  • a\n  • b", "<ul><li>a</li><li>b</li></ul>"),
        ("- a\n1. b", "<ul><li>a</li></ul><ol><li>b</li></ol>"),
        ("3. third", '<ol start="3"><li>third</li></ol>'),
        ("It was in\n2020. Or so", "<p>It was in<br>2020. Or so</p>"),
        ("> I tried:\n> - this", "<blockquote><p>I tried:</p><ul><li>this</li></ul></blockquote>"),
        ("# Title\n#123 is not one", "<h3>Title</h3><p>#123 is not one</p>"),
        ("**bold**, *soft*, ~~gone~~", "<p><strong>bold</strong>, <em>soft</em>, <del>gone</del></p>"),
        ("![a plot](/p.png)", '<p><img alt="a plot" src="/p.png"></p>'),
        (
            "[it](/questions/1/)",
            '<p><a href="/questions/1/" rel="nofollow ugc noopener noreferrer">it</a></p>',
        ),
        (
            "<details open>\n<summary>\nThe <code>log</code>\n</summary>\n\nShown\n</details>",
            '<details open=""><summary>The log</summary><p>Shown</p></details>',
        ),
        (
            '<img width="9" src="http://127.0.0.1:8000/p.png" />',
            '<p><img alt="Image" src="http://127.0.0.1:8000/p.png"></p>',
        ),
        ("Press <kbd>Esc</kbd>", "<p>Press <kbd>Esc</kbd></p>"),
        (
            "Results:\n| a | b |\n|---|--:|\n| 1 | 2 |",
            '<p>Results:</p><table><thead><tr><th>a</th><th align="right">b</th></tr></thead>'
            '<tbody><tr><td>1</td><td align="right">2</td></tr></tbody></table>',
        ),
        (
            "1. a\n\n   > q\n2. b",
            "<ol><li><p>a</p><blockquote><p>q</p></blockquote></li><li><p>b</p></li></ol>",
        ),
        (
            "<details>\n<summary>More</summary>\n\nHidden\n</details>",
            "<details><summary>More</summary><p>Hidden</p></details>",
        ),
    ],
)
def test_markdown_reads_as_on_github(text, html):
    assert compact(text) == html


@pytest.mark.parametrize(
    "sentence",
    [
        "It fails in <module> when I pass <path to file> to it.",
        "My __call__ takes *args and **kwargs, like __init__ does.",
        "The layer has 16*5*5 inputs and x**2 + y**2 as its loss.",
        r"It lives in C:\Users\_me\.cache and in .\.venv too.",
        "I set max_seq_length and num_train_epochs, with ~5 GB of ~8 GB free.",
        "[note]: this",
        "Both model(**batch) and loss(x, **inputs) need __CUDA_ARCH__ set.",
        "</details>",
        "It fails at self.layers[i](x), and at [this](the next step) too.",
        "Is a < b && b > c?",
    ],
)
def test_programmers_prose_keeps_every_character(sentence):
    assert Document(render_post(sentence)).text == sentence


def test_fenced_code_is_highlighted_and_exact():
    code = 'def f(*args):\n\treturn "<b>"  # & so on'

    html = render_post(f"```python\n{code}\n```")

    assert '<span class="k">def</span>' in html
    assert Document(html).raw == code


@pytest.mark.parametrize("language", ["console", "pycon", "diff", "json", "no-such-language"])
def test_no_highlighter_loses_a_line(language):
    code = "$ cd build\nsome output\n$ ./run --fast"

    assert Document(render_post(f"```{language}\n{code}\n```")).raw == code


def test_a_fence_stays_inside_its_list_item():
    html = compact("1. Install:\n   ```\n   pip install x\n   ```\n2. Run")

    assert html.count("<ol>") == 1
    assert Document(html).raw == "pip install x"
    assert html.index("pip") < html.index("</li>")


def test_a_fence_inside_a_quote_is_code():
    assert Document(render_post("> ```python\n> x = a[0]*b[1]*c\n> ```")).raw.strip() == "x = a[0]*b[1]*c"


def test_addresses_become_links_that_pass_on_nothing():
    links = [
        found for tag, found in Document(render_post("See https://example.org/a_b_c.")).elements if tag == "a"
    ]

    assert links == [{"href": "https://example.org/a_b_c", "rel": "nofollow ugc noopener noreferrer"}]


def test_a_task_list_has_boxes_that_cannot_be_ticked():
    boxes = [
        found for tag, found in Document(render_post("- [x] done\n- [ ] not")).elements if tag == "input"
    ]

    assert [("checked" in box, "disabled" in box) for box in boxes] == [(True, True), (False, True)]


@pytest.mark.parametrize(
    "text",
    [
        "<script>alert(1)</script>",
        "<img src=x onerror=alert(1)>",
        "[click](javascript:alert(1))",
        "[click](JaVa&#83;cript:alert(1))",
        "![x](data:text/html,<script>alert(1)</script>)",
        '[a](https://example.org "x\\" onmouseover=\\"alert(1)")',
        "<details><summary><img src=x onerror=alert(1)></summary>",
        "<kbd onclick=alert(1)>x</kbd>",
        '> ```{.python onclick="alert(1)" style="x"}\n> x\n> ```',
        '```"><script>alert(1)</script>\nx\n```',
        "Traceback (most recent call last):\n  File \"' onload='x\", line 1, in <script>\nOSError: <script>x",
    ],
)
def test_no_post_can_run_a_script(text):
    for tag, attributes in Document(render_post(text)).elements:
        assert tag not in ("script", "iframe", "style")
        assert not any(name.startswith("on") or name == "style" for name in attributes)
        assert (attributes.get("href") or attributes.get("src") or "https:").startswith("https:")


def test_a_post_cannot_forge_the_place_of_a_block():
    document = Document(render_post('<div data-slot="0"></div>\n\n```\nonce\n```'))

    assert document.raw == "once"
    assert '<div data-slot="0"></div>' in document.text


def test_one_post_leaves_nothing_behind_for_the_next():
    text = "See [docs] and this:\n\n- one\n\n> quoted"
    first = render_post(text)
    render_post("[docs]: https://example.org\n\n<details>\n\n- open\n\n  > deep\n\n  ```python\n  x = 1")

    assert render_post(text) == first
