"""Small records of each format."""

from xml.sax.saxutils import quoteattr


def thread(number, **fields):
    return {"id": number, "title": f"Question {number}", "body": f"The text of {number}", **fields}


def issue(number, repository="acme/trainer", **fields):
    return {
        "number": number,
        "title": f"Issue {number}",
        "body": f"The text of {number}",
        "html_url": f"https://github.com/{repository}/issues/{number}",
        "user": {"login": "ada"},
        "state": "open",
        "comments": 0,
        "created_at": "2023-01-02T03:04:05Z",
        "updated_at": "2023-01-03T00:00:00Z",
        **fields,
    }


def issue_comment(number, on, body="A reply", **fields):
    return {
        "id": number,
        "body": body,
        "html_url": f"https://github.com/acme/trainer/issues/{on}#issuecomment-{number}",
        "issue_url": f"https://api.github.com/repos/acme/trainer/issues/{on}",
        "user": {"login": "grace"},
        "created_at": "2023-01-03T00:00:00Z",
        **fields,
    }


def topic_post(topic_id, number, **fields):
    return {
        "id": topic_id * 100 + number,
        "topic_id": topic_id,
        "topic_slug": "why-so-slow",
        "post_number": number,
        "post_type": 1,
        "user_id": number,
        "username": f"member{number}",
        "cooked": f"<p>Post {number}</p>",
        "created_at": f"2022-05-06T07:{number:02}:00.250Z",
        **fields,
    }


def topic(topic_id, posts, **fields):
    stream = {"posts": posts, "stream": [post["id"] for post in posts]}
    return {"id": topic_id, "title": f"Topic {topic_id}", "post_stream": stream, **fields}


def table(name, *rows, doctype=""):
    lines = (" ".join(f"{key}={quoteattr(str(value))}" for key, value in row.items()) for row in rows)
    body = "".join(f"  <row {line} />\r\n" for line in lines)
    return f'\ufeff<?xml version="1.0" encoding="utf-8"?>\r\n{doctype}<{name}>\r\n{body}</{name}>'
