"""Real things for a request to name, each made on a live forum when it is first needed."""

import itertools
import json
from functools import cached_property

import requests

from tests import texts
from tests.images import saved

SPARE_MEMBERS = 20
MAKE_ACCOUNTS = f"""
import json
from forum.actions.tokens import issue_token
from forum.models import User

def token(name, scopes=("read", "write"), **fields):
    return issue_token(owner=User.objects.create_user(name, None, **fields), scopes=scopes)

for number in range({SPARE_MEMBERS}):
    User.objects.create_user(f"spare{{number}}", None)
admin = token("boss", ("read", "write", "moderate"), role=User.Role.ADMIN)
print(json.dumps({{"member": token("asker"), "helper": token("helper"), "admin": admin}}))
"""
FAIL_REPORT = "from triage.models import Report; Report.objects.filter(post={}).update(status='failed')"
numbers, spares = itertools.count(), itertools.count()


def sign_in(forum):
    """Each role's session."""
    made = forum.run("shell", "--verbosity", "0", "--command", MAKE_ACCOUNTS)
    assert made.returncode == 0, made.stderr
    sessions = {}
    for role, token in {"visitor": None, **json.loads(made.stdout)}.items():
        sessions[role] = requests.Session()
        sessions[role].trust_env = False  # no proxy
        if token:
            sessions[role].headers["Authorization"] = f"Bearer {token}"
    return sessions


class Scene:
    """Its properties are named as the API's parameters are. The member asks, and the helper answers."""

    def __init__(self, forum, sessions, receiver):
        self.forum, self.sessions, self.receiver = forum, sessions, receiver
        self.number = next(numbers)

    def get(self, route, role="admin"):
        return self._send("GET", route, role)

    def post(self, route, role="admin", **fields):
        return self._send("POST", route, role, json=fields)

    def edit_answer(self):
        self._send("PATCH", f"answers/{self.answer_id}/", "helper", json={"body": "Change its size."})

    def _send(self, method, route, role, **options):
        reply = self.sessions[role].request(method, f"{self.forum.url}/api/v1/{route}", **options)
        assert reply.ok, f"{method} {route}: {reply.text}"
        return reply.json() if reply.content else None

    def ask(self):
        title = f"Nightly run {next(numbers)} fails"
        return self.post("questions/", "member", title=title, body=f"{title}:\n\n{texts.SHAPE_ERROR}")

    def new_tag(self):
        name = f"topic{next(numbers)}"
        self.post(f"questions/{self.question_id}/tags/", add=[name])
        return name

    def fail_triage(self):
        assert self.report
        self.forum.run("shell", "--command", FAIL_REPORT.format(self.question["post"]))

    @cached_property
    def question(self):
        return self.ask()

    @cached_property
    def question_id(self):
        return self.question["id"]

    @cached_property
    def report(self):
        return self.get(f"questions/{self.question_id}/triage/?wait=30")

    @cached_property
    def other_id(self):
        return self.ask()["id"]

    @cached_property
    def answer_id(self):
        return self.post(f"questions/{self.question_id}/answers/", "helper", body="Change the layer's size.")[
            "id"
        ]

    @cached_property
    def post_id(self):
        return self.answer_id

    @cached_property
    def comment_id(self):
        return self.post(f"answers/{self.answer_id}/comments/", "member", body="Which layer?")["id"]

    @cached_property
    def tag_name(self):
        return self.new_tag()

    @cached_property
    def other_tag(self):
        return self.new_tag()

    @cached_property
    def username(self):
        """Never one that the run is signed in as, which could then be suspended."""
        return f"spare{next(spares) % SPARE_MEMBERS}"

    @cached_property
    def cause_id(self):
        return self.report["causes"][0]["id"]

    @cached_property
    def accepted_id(self):
        assert self.report
        return self.post(f"answers/{self.answer_id}/accept/", "member")["id"]

    @cached_property
    def taught_id(self):
        return self.post(f"answers/{self.accepted_id}/teach/", phrase=self.question["title"])["id"]

    @cached_property
    def event_id(self):
        self.post(f"questions/{self.question_id}/close/")
        return self.get("log/?kind=closed&limit=1")["results"][0]["id"]

    @cached_property
    def fingerprint(self):
        assert self.get(f"questions/{self.other_id}/triage/?wait=30")
        return self.report["fingerprint"]

    @cached_property
    def upload_name(self):
        return self._send("POST", "uploads/", "member", files={"image": saved()})["name"]

    @cached_property
    def webhook_id(self):
        return self.post("webhooks/", url=self.receiver, events=["post.flagged"])["id"]

    @cached_property
    def delivery_id(self):
        return self.post(f"webhooks/{self.webhook_id}/ping/")["id"]
