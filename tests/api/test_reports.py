import re
from dataclasses import fields
from html import unescape

import pytest
from rest_framework import serializers

from forum import limits
from forum.markup.posts import render_post
from forum.mentions import link_mentions, mentioned_in
from tests import texts
from triage.causes import Cause
from unstuck.api.report_serializers import DiagnosedCauseOutput, DraftReportOutput, QuestionReportOutput
from unstuck.markdown_report import report_as_markdown

HOSTILE = [
    "@helper look",
    "](https://example.org) [click](https://example.org) ![](https://example.org/a.png)",
    "`tick ``` ticks` ````",
    "<b>bold</b> <img src='https://example.org/a.png'> &amp; <br>",
    "*a* **b** _c_ __init__ ~~d~~ #1 | e",
    "C:\\Users\\_me\\ \\",
    "www.example.org https://example.org me@example.org",
    "RuntimeError: CUDA error: out of memory",
    "<pre>a</pre> <code>b</code> c\\nd",
    "net/socket.cc:41 NCCL WARN Connection refused",
]


def assert_fits(field, value):
    """Exactly: no field more or less, and no null that is not declared."""
    if value is None:
        assert field.allow_null, field
    elif isinstance(field, serializers.Serializer):
        required = {name for name, each in field.fields.items() if each.required}
        assert required <= value.keys() <= field.fields.keys()
        for name, each in value.items():
            assert_fits(field.fields[name], each)
    elif hasattr(field, "child"):
        for each in value.values() if isinstance(value, dict) else value:
            assert_fits(field.child, each)
    elif isinstance(field, serializers.ChoiceField):
        assert value in field.choices
    else:
        assert field.to_representation(value) == value


def text_of(html):
    return " ".join(unescape(re.sub("<[^>]*>", "", html)).replace("\N{WORD JOINER}", "").split())


@pytest.fixture
def report(api):
    return api().post("/api/v1/triage/", {"body": texts.SHAPE_ERROR}).json()


def test_both_routes_give_what_their_serializers_declare(api, question, work):
    route = f"/api/v1/questions/{question.pk}/triage/"
    pending = api().get(route).json()
    work()
    draft = api().post("/api/v1/triage/", {"body": texts.SHAPE_ERROR, "limit": 0}).json()

    assert_fits(QuestionReportOutput(), pending)
    assert_fits(QuestionReportOutput(), api().get(route).json())
    assert_fits(DraftReportOutput(), draft)
    assert {field.name for field in fields(Cause)} <= DiagnosedCauseOutput().fields.keys()


def test_markdown_holds_the_error_the_fix_and_solved_threads_only(api, ask, solve, work):
    solved, _unsolved, new = solve(ask(title="Solved before")), ask(title="Still open"), ask()
    work()
    route = f"/api/v1/questions/{new.pk}/triage/"
    report = api().get(route).json()

    reply = api().get(route, headers={"Accept": "text/markdown"})

    assert reply["Content-Type"] == "text/markdown; charset=utf-8"
    assert report["error"]["message"] in reply.text
    assert report["causes"][0]["fix"].strip() in reply.text
    assert f"[Solved before](http://testserver{solved.get_absolute_url()})" in reply.text
    assert "Still open" not in reply.text
    assert api().get(route, {"format": "markdown"}, headers={"Accept": "application/json"}).text == reply.text


def test_markdown_says_when_there_is_nothing_to_report(api, question):
    draft = api().post("/api/v1/triage/?format=markdown", {"body": "Hello"}).text
    pending = api().get(f"/api/v1/questions/{question.pk}/triage/?format=markdown").text

    assert draft.startswith("No error was found")
    assert "still being read" in pending
    assert "No error" not in pending


@pytest.mark.parametrize("text", HOSTILE)
def test_peoples_text_stays_text_in_the_markdown(report, helper, text):
    frame = {"file": text.replace("/", "").replace("\\", ""), "line": 1, "package": None}
    report["error"] |= {"message": f"{text}\n```\n{text}", "frames": [frame]}
    report["facts"] = [{"name": "gpu", "value": text[:50]}]
    report["causes"][0] |= {"title": text, "explanation": "", "fix": "Mend it.", "docs": ""}
    report["similar"] = [{"title": text, "url": "http://forum.test/1/", "solved": True, "strength": "strong"}]
    report |= {"missing": [], "causes": report["causes"][:1]}

    html = link_mentions(render_post(report_as_markdown(report)))

    assert re.findall('(?:href|src)="([^"]*)"', html) == ["http://forum.test/1/"]
    assert text_of(re.search("<a .*</a>", html)[0]) == text
    assert text_of(re.search("<h4>.*?</h4>", html)[0]) == text
    assert f"GPU {text[:50].strip()}" in text_of(html)


def test_a_taught_cause_mentions_nobody_and_keeps_to_its_place(report, helper, settings):
    fix = "Ask @helper, and see [this](/questions/1/).\n\n```python\nmodel.eval()\n```\n\n```\nnever closed"
    report["causes"] = [report["causes"][0] | {"fix": fix, "taught_from": "/questions/1/#post-2"}]
    report["similar"] = [
        {"title": "Old", "url": "http://forum.test/1/", "solved": True, "strength": "strong"}
    ]

    html = link_mentions(render_post(report_as_markdown(report)))

    assert mentioned_in(html) == []
    assert re.findall('href="([^"]*)"', html) == [
        f"{settings.SITE_URL}/questions/1/#post-2",
        f"{settings.SITE_URL}/questions/1/",
        "http://forum.test/1/",
    ]
    assert "model.eval()" in map(text_of, re.findall("<pre>.*?</pre>", html, re.DOTALL))


def test_a_long_report_fits_in_a_comment_and_keeps_its_best_fix(report):
    best = report["causes"][0]
    report["error"]["message"] = "line\n" * 10_000
    report["facts"] = [{"name": "torch", "value": "2" * 500}] * 200
    report["causes"] += [best | {"title": f"Other {number}", "fix": "word " * 600} for number in range(3)]

    markdown = report_as_markdown(report)

    assert len(markdown) <= limits.COMMENT
    assert best["fix"].strip() in markdown
    assert "Other 2" in markdown
