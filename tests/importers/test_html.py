import pytest
from bs4 import BeautifulSoup

import pastes
from forum.importers.html import to_markdown
from forum.markup.posts import render_post

SITE = "https://forum.example/t/5"
CODE = 'def f(*args):\n    if a < b & c:\n\n        return "<module> &lt; `x`"\n```\n\tdone_ __x__'
CODE_HTML = CODE.replace("&", "&amp;").replace("<", "&lt;")


def shown(html):
    return BeautifulSoup(render_post(to_markdown(html, SITE)), "html.parser")


@pytest.mark.parametrize(
    "html",
    [
        "<pre><code>{}\n</code></pre>",
        '<p>See:</p><pre class="lang-py"><code>{}</code></pre><p>Thanks</p>',
        "<ol><li><p>Run:</p><pre><code>{}</code></pre></li><li>Wait</li></ol>",
        "<ul><li><pre><code>{}</code></pre></li></ul>",
        "<details><summary>Log</summary><pre><code>{}</code></pre></details>",
        "<p>Loose: <code>{}</code></p>",
    ],
)
def test_code_is_shown_as_it_was(html):
    assert shown(html.format(CODE_HTML)).pre.get_text() == CODE


def test_code_in_a_quote_stays_code():
    page = shown("<blockquote><pre><code>x = a[0] * b_\n  &lt;y&gt;</code></pre></blockquote>")
    assert page.blockquote.pre.get_text().rstrip() == "x = a[0] * b_\n  <y>"


@pytest.mark.parametrize("ending", ["<blockquote><p>Quoted</p></blockquote>", "<p>More</p>", "<pre>x</pre>"])
def test_a_list_item_of_several_blocks_does_not_swallow_the_next(ending):
    html = "".join(f"<li><p>{step}</p>{ending}</li>" for step in ("One", "Two", "Three"))

    items = shown(f"<ol>{html}</ol>").select("ol > li")

    assert [item.get_text().split()[0] for item in items] == ["One", "Two", "Three"]


@pytest.mark.parametrize(
    "words",
    [
        "in &lt;module&gt; of __main__, with *args and **kwargs",
        "write &amp;lt; for &lt;, and &lt;b&gt;this&lt;/b&gt; or &lt;br&gt;",
        "not *emphasis*, not **bold**, not _this_ or ~~that~~, and 16*5*5",
        "a `tick` and \\[x\\] in C:\\Users\\_me",
        "# not a heading",
        "&gt; not a quote",
        "[not](https://example.org/link) either",
    ],
)
def test_text_that_looks_like_markup_stays_text(words):
    assert shown(f"<p>{words}</p>").p.get_text() == BeautifulSoup(f"<p>{words}</p>", "html.parser").get_text()


def test_a_traceback_outside_a_code_block_gains_no_escapes():
    lines = [
        "Traceback (most recent call last):",
        'File "run.py", line 3, in &lt;module&gt;',
        "_out_ = net(*xs, *ys)",
        "ValueError: `logits` must be *2D*",
    ]
    markdown = to_markdown(f"<p>It fails:</p><p>{'<br>'.join(lines)}</p>", SITE)

    assert "\\" not in markdown
    assert pastes.errors_in(markdown)[1].message == "`logits` must be *2D*"


@pytest.mark.parametrize(
    ("html", "markdown"),
    [
        (f"x<sup>2</sup> <sub>{'long ' * 50}note</sub>", f"x<sup>2</sup> {'long ' * 50}note"),
        ('<a href="/outer"><a href="/inner">link</a></a>', "[link](https://forum.example/inner)"),
        ("<p>Use <code>a`b  &lt;c&gt;</code>.</p>", "Use `` a`b  <c> ``."),
        ('<pre><code class="lang-auto">x</code></pre>', "```\nx\n```"),
        ('<pre><code class="lang-python">a<br><span>b</span></code></pre>', "```python\na\nb\n```"),
        ('<a href="/t/a_(b)/6">there </a>too', "[there](https://forum.example/t/a_%28b%29/6) too"),
        ('<a href="javascript:alert(1)">click</a><script>alert(2)</script>', "click"),
        ('<a class="mention" href="/u/ada">@ada</a> <img class="emoji" alt=":+1:" src="/e.png">', "@ada 👍"),
        (
            '<div class="lightbox-wrapper"><a class="lightbox" href="//cdn.example/full.png">'
            '<img src="/small.png" alt="loss"><div class="meta">loss 800×600 9 KB</div></a></div>',
            "[![loss](https://forum.example/small.png)](https://cdn.example/full.png)",
        ),
        (
            '<aside class="onebox"><header><a href="https://docs.example/a">docs.example</a></header><article>'
            '<img src="/thumb.png"><h3><a href="https://docs.example/a">Autograd</a></h3><p>A preview</p>'
            "</article></aside>",
            "[Autograd](https://docs.example/a)",
        ),
        (
            '<aside class="quote"><div class="title"><div class="quote-controls"></div>'
            '<img class="avatar" src="/a.png"> ada:</div>'
            "<blockquote><p>It hangs</p></blockquote></aside><p>Why?</p>",
            "ada:\n\n> It hangs\n\nWhy?",
        ),
    ],
)
def test_html_becomes_plain_markdown(html, markdown):
    assert to_markdown(html, SITE) == markdown


def test_a_table_keeps_its_cells():
    page = shown("<table><tr><th>a|b</th><th>c</th></tr><tr><td><code>x|y</code></td><td>2</td></tr></table>")
    assert [cell.get_text() for cell in page.find_all(["th", "td"])] == ["a|b", "c", "x|y", "2"]


def test_a_relative_link_from_an_unknown_site_does_not_point_into_this_forum():
    html = '<a href="/questions/1">that one</a> <img src="/uploads/a.png" alt="plot">'
    assert to_markdown(html, "") == "that one (image: plot)"


def test_html_of_any_depth_keeps_its_text():
    assert to_markdown("<b>" * 3_000 + "deep", SITE) == "deep"
