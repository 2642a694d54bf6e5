"""No record, however odd, raises anything but a reported problem."""

import json
import re

from hypothesis import given
from hypothesis import strategies as st

from forum.importers import inputs
from forum.importers.context import Context
from forum.importers.html import to_markdown
from forum.importers.records import Problem, Skipped, Thread
from tests.importers.records import issue, issue_comment, thread, topic, topic_post

RECORDS = [
    thread(1, tags=["a"], created=None, url=None, author={"name": "a"}, answers=[{"body": "", "score": 1}]),
    thread(1, unstuck_export=1, source="a", merged_into={"source": "a", "id": "2"}, duplicate_of=None),
    issue(1, labels=[{"name": "a"}], comments=[issue_comment(2, on=1)], reactions={"+1": 1}),
    issue_comment(2, on=1),
    topic(
        1, [topic_post(1, 1, actions_summary=[{"id": 2}])], details={"links": [{"internal": 1, "url": ""}]}
    ),
    topic_post(1, 2),
]
ODD = [
    None,
    True,
    -1,
    1e999,
    10**30,
    "",
    "x",
    "http://[",
    "0001-01-01T00:00+23:00",
    [],
    [[]],
    [None],
    {},
    {"id": []},
]
PIECES = """<p> </p> <pre> <code> </code> <a href="//[" <a href="/x"> </a> <img> <br> <table> <tr> <td> <li>
<ol start="²"> <aside class="onebox"> <details> <summary> <sup> <![x]> <!-- &#xFDD0; * _ ` # > &lt; text"""


def places(value):
    for key in range(len(value)) if isinstance(value, list) else value:
        yield value, key
        if isinstance(value[key], list | dict):
            yield from places(value[key])


def test_any_value_in_any_field_is_read_or_reported(save, tmp_path):
    lines = []
    for record in RECORDS:
        for holder, key in list(places(record)):
            kept = holder[key]
            for holder[key] in ODD:
                lines.append(json.dumps(record))
            holder[key] = kept
    items = inputs.read([str(save("odd.jsonl", "\n".join(lines)))], Context(scratch=tmp_path))

    assert {type(item) for item in items} == {Thread, Problem, Skipped}


@given(st.lists(st.sampled_from(re.findall(r"<[^<>]*>?|\S+", PIECES)), max_size=12))
def test_any_html_converts_and_keeps_the_text_before_it(pieces):
    assert to_markdown("<p>Before</p>" + "".join(pieces), "https://forum.example").startswith("Before")
