"""A small forum with one hostile text in every field that a member or an import controls."""

import io
import json
from contextlib import suppress

from django.core.exceptions import ValidationError
from django.core.management import CommandError, call_command

from forum.actions.accepting import accept_answer
from forum.actions.accounts import update_profile
from forum.actions.bots import make_bot
from forum.actions.closing import close_thread
from forum.actions.editing import edit_post, hide_post
from forum.actions.flagging import flag_post
from forum.actions.following import follow
from forum.actions.merging import merge_questions
from forum.actions.posting import ask_question, post_answer, post_comment
from forum.actions.suspending import suspend_member
from forum.actions.tag_names import describe_tag
from forum.actions.tokens import make_token
from forum.models import Tag
from pastes.secrets import make_storable
from triage.corrections import correct_fact
from triage.duplicates.actions import suggest_duplicate
from triage.teaching.actions import Lesson, teach_cause
from triage.verdicts import confirm_fix

# Whatever any of these would bring about holds the word "evil".
HOSTILE = {
    "html": """'"></script></title></textarea></pre><evil onclick=evil()><br>]]>""",
    "markdown": "` [a](https://evil.test/) ![b](//evil.test/b) https://evil.test/c ``` \\",
    "chat": "<!channel> @here @bystander <https://evil.test|a> =?utf-8?q?evil?=",
    "controls": "a\x1b]0;evil\x07\x1b[2J\x9b2J\x08\u202e\ufffe\x00\x0cb\r\nBcc: evil\u2028Cc: evil\x85",
}


def paste(text):
    """Its words are in a path, a line of code, a message that a cause quotes, and the environment."""
    return f"""````
Traceback (most recent call last):
  File "/app/{text}.py", line 3, in {text}
    load({text})
FileNotFoundError: [Errno 2] No such file or directory: '/data/{text.replace("'", "").replace(chr(10), "")}'
````

````
PyTorch version: 2.3.0+{text}
OS: Ubuntu {text}
GPU 0: NVIDIA RTX 3090 {text}
````
"""


def markdown(text):
    """Where a member writes Markdown, links and mentions are theirs to make. Nothing else is."""
    return f"It says {text.replace('evil.test', 'linked.test').replace('@bystander', '')} and stops."


def plant(text, *, asker, helper, outsider, admin, work):
    text = make_storable(text)  # as every form and serializer does
    update_profile(user=helper, display_name=text, about=text)
    update_profile(user=asker, display_name=text, about=text)
    make_bot(owner=admin, username="nightly", about=text)
    make_token(actor=admin, owner=admin, name=text, scopes=["read"], days=None, nonce="once")
    taught, fixed, merged = (
        ask_question(author=asker, title=f"{text} {number}", body=paste(text), tags=["c++"])
        for number in range(3)
    )
    work()
    describe_tag(
        actor=admin, tag_name="c++", description=markdown(text), reason=text
    )  # its addresses are linked
    follow(user=admin, subject=Tag.objects.get(name="c++"))
    cause = fixed.opening.report.data["causes"][0]
    assert "/data/" in cause["explanation"], "the cause no longer quotes the message"
    confirm_fix(asker=asker, question=fixed, cause_id=cause["id"])

    answer = post_answer(author=helper, question=taught, body=markdown(text))
    post_comment(author=helper, parent=taught.opening, body=markdown(text))
    edit_post(editor=helper, post=answer, body=f"{markdown(text)} Edited.", summary=text)
    accept_answer(actor=asker, answer=answer)
    wording = {"title": text, "explanation": markdown(text), "fix": markdown(text)}
    lesson = Lesson(family="usage", needs_error=True, phrase="", **wording)
    lesson_id = teach_cause(actor=admin, answer=answer, lesson=lesson, reason=text).cause_id
    later = ask_question(author=asker, title=f"{text} 3", body=paste(text), tags=["c++"])
    ask_question(author=asker, title=f"{text} 4", body=f"````\nSprocketError: {text}\n````")
    work()
    confirm_fix(asker=asker, question=later, cause_id=lesson_id)
    for name in ("gpu", "os", "torch", text):
        with suppress(ValidationError):  # a fact takes few characters
            correct_fact(actor=asker, question=later, name=name, values=[text])

    suggest_duplicate(actor=helper, question=later, other=taught, note=text)
    merge_questions(actor=admin, duplicate=merged, target=taught, reason=text)
    flag_post(flagger=outsider, post=answer, kind="other", note=text)
    hide_post(actor=admin, post=post_answer(author=helper, question=fixed, body="Spam."), reason=text)
    close_thread(actor=admin, question=fixed, reason=text)
    suspend_member(actor=admin, member=outsider, days=1, reason=text)
    work()


def import_thread(text, folder):
    """Gives what the command printed."""
    message = {"body": markdown(text), "author": text, "licence": text, "url": f"https://source.test/{text}"}
    linked = {"url": "javascript:evil()", "id": text}
    thread = {"id": text, "title": text, "tags": [text], "closed_at": "2024-03-01", "closed_reason": text}
    records = [
        message | thread | {"answers": [message | linked], "comments": [message]},
        {"id": 2, "title": [text]},
    ]
    file = folder / "threads.jsonl"
    file.write_text("\n".join(map(json.dumps, records)))
    output = io.StringIO()
    with suppress(CommandError):  # for the second record, which it names
        call_command("import", str(file), verbosity=2, stdout=output, stderr=output)
    return output.getvalue()
