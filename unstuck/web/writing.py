"""Asking, answering, commenting and editing: one editor, with four things to do with its text."""

from functools import cached_property
from typing import Any

from django.contrib import messages
from django.contrib.auth.views import redirect_to_login
from django.core.exceptions import PermissionDenied, ValidationError
from django.forms import Form
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views import View

from forum.access import access_post, access_question
from forum.actions.editing import EditConflict, edit_post
from forum.actions.posting import ask_question, post_answer, post_comment
from forum.actions.writing import prepare
from forum.history import compare
from forum.models import Post, Question, User
from forum.pace import TooFast
from forum.permissions import can_edit, require, require_open
from forum.tags import tags_of
from forum.throttling import throttle
from pastes.secrets import redact
from triage.diagnosing import title_for
from unstuck.callers import caller_of
from unstuck.web import drafts, forms
from unstuck.web.errors import as_refusal
from unstuck.web.limits import DRAFTS
from unstuck.web.similar import similar_to_draft


class Compose(View):
    """Anyone may write and preview. Sending asks a visitor to sign in, and keeps their text meanwhile."""

    heading: str
    button: str
    form_class: type[Form]
    template = "compose.html"

    def draft_key(self) -> str:
        raise NotImplementedError

    def save(self, author: User, form: Form) -> Post | Question:
        raise NotImplementedError

    def subject(self) -> Post | Question | None:
        """What the text belongs to."""
        return None

    def initial(self) -> dict[str, Any]:
        return {}

    def get(self, request: HttpRequest, **arguments: Any) -> HttpResponse:
        draft = drafts.take(request, self.draft_key())
        return self.show(self.form_class(initial=self.initial() | draft.fields), draft=draft)

    def post(self, request: HttpRequest, **arguments: Any) -> HttpResponse:
        form = self.form_class(request.POST)
        if not form.is_valid():
            return self.show(form, status=400)
        if "preview" in request.POST or not request.user.is_authenticated:  # posting has its own allowance
            try:
                throttle(caller_of(request), DRAFTS)
            except TooFast as refusal:
                return self.refuse(form, refusal)
        if "preview" in request.POST:
            return self.show(form, preview=prepare(body=form.cleaned_data["body"]).html)
        if not isinstance(request.user, User):
            drafts.keep(request, drafts.as_sent(self.draft_key(), form))
            messages.info(request, "Sign in or sign up to post. What you wrote is kept.")
            return redirect_to_login(request.get_full_path())
        return self.send(request.user, form)

    def send(self, author: User, form: Form) -> HttpResponse:
        try:
            response = redirect(self.save(author, form))
        except PermissionDenied as refusal:
            return self.refuse(form, refusal)
        except ValidationError as error:
            return self.reject(form, error)
        drafts.discard(self.request, response, self.draft_key())
        return response

    def reject(self, form: Form, error: ValidationError) -> HttpResponse:
        form.add_error(None, error)
        return self.show(form, status=400)

    def refuse(self, form: Form, refusal: PermissionDenied) -> HttpResponse:
        form.add_error(None, str(refusal))
        return as_refusal(self.show(form), refusal)

    def show(self, form: Form, *, status: int = 200, **extras: Any) -> HttpResponse:
        context = {
            "heading": self.heading,
            "button": self.button,
            "subject": self.subject(),
            "form": form,
            "draft": drafts.as_sent(self.draft_key(), form),
            **extras,
        }
        return render(self.request, self.template, context, status=status)


class Ask(Compose):
    heading = "Ask a question"
    button = "Post question"
    form_class = forms.QuestionForm
    template = "ask.html"

    def draft_key(self) -> str:
        return "paste" if "pasted" in self.request.GET else "ask"  # a paste leaves another draft alone

    def save(self, author: User, form: Form) -> Question:
        title, body, tags = (form.cleaned_data[name] for name in ("title", "body", "tags"))
        title = title or title_for(redact(body).text)
        return ask_question(author=author, title=title, body=body, tags=tags, once=True)

    def show(self, form: Form, *, status: int = 200, **extras: Any) -> HttpResponse:
        """A preview shows similar threads too, for a browser with no script to ask for them."""
        if "preview" in extras:
            given = form.cleaned_data
            extras["similar"] = similar_to_draft(title=given["title"], body=given["body"])
        return super().show(form, status=status, **extras)


class Answer(Compose):
    heading = "Answer"
    button = "Post answer"
    form_class = forms.AnswerForm

    def subject(self) -> Question:
        return access_question(self.request.user, self.kwargs["question_id"])

    def draft_key(self) -> str:
        return f"answer-{self.kwargs['question_id']}"

    def save(self, author: User, form: Form) -> Post:
        body = form.cleaned_data["body"]
        return post_answer(author=author, question=self.subject(), body=body, once=True)


class Comment(Compose):
    heading = "Comment"
    button = "Post comment"
    form_class = forms.CommentForm

    def subject(self) -> Post:
        return access_post(self.request.user, self.kwargs["post_id"])

    def draft_key(self) -> str:
        return f"comment-{self.kwargs['post_id']}"

    def save(self, author: User, form: Form) -> Post:
        body = form.cleaned_data["body"]
        return post_comment(author=author, parent=self.subject(), body=body, once=True)


class Edit(Compose):
    heading = "Edit"
    button = "Save changes"
    FORMS = {"question": forms.QuestionEditForm, "answer": forms.EditForm, "comment": forms.CommentEditForm}

    @cached_property
    def edited(self) -> Post:
        return access_post(self.request.user, self.kwargs["post_id"])

    def dispatch(self, request: HttpRequest, *args: Any, **kwargs: Any) -> Any:
        if request.user.is_authenticated:
            require_open(request.user, self.edited.question)
            require(can_edit(request.user, self.edited), "Only its author or a moderator can edit a post.")
        elif request.method != "POST":
            return redirect_to_login(request.path)
        self.form_class = self.FORMS[self.edited.kind]
        return super().dispatch(request, *args, **kwargs)

    def subject(self) -> Post:
        return self.edited

    def draft_key(self) -> str:
        return f"edit-{self.edited.pk}"

    def initial(self) -> dict[str, Any]:
        post = self.edited
        tags = " ".join(tags_of(post.question))
        text = {"title": post.question.title, "body": post.body, "tags": tags}
        return text | {"tags_shown": tags, "based_on": post.revision}

    def save(self, author: User, form: Form) -> Post:
        names = ("title", "body", "add_tags", "remove_tags", "summary", "based_on")
        changes = {name: form.cleaned_data[name] for name in names if name in form.cleaned_data}
        return edit_post(editor=author, post=self.edited, **changes)

    def reject(self, form: Form, error: ValidationError) -> HttpResponse:
        """After a conflict, it shows the other edit, and sending the form again replaces that."""
        if not isinstance(error, EditConflict):
            return super().reject(form, error)
        revisions = self.edited.revisions.select_related("editor")
        theirs = revisions.get(number=error.revision)
        seen = revisions.filter(number=form.cleaned_data["based_on"]).first() or theirs
        changes = compare(f"{seen.title}\n{seen.body}".lstrip(), f"{theirs.title}\n{theirs.body}".lstrip())
        form = self.form_class(self.request.POST.dict() | {"based_on": error.revision})
        form.add_error(None, error)
        return self.show(form, status=409, their_edit=theirs, their_changes=changes)
