"""A tag's page for moderators, and the forms on it."""

from collections.abc import Callable

from django.contrib import messages
from django.core.exceptions import ValidationError
from django.forms import Form
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_http_methods, require_safe

from forum.access import listed_questions
from forum.actions import tag_names
from forum.actions.tag_merging import preview_merge
from forum.models import Tag
from forum.synonyms import access_tag, undoable_merges
from forum.tag_directory import summary_of
from forum.tags import tagged
from unstuck.web.forms import reason_in
from unstuck.web.lists import listing
from unstuck.web.requests import MemberRequest, member_action, moderator_page, refusal_as_message
from unstuck.web.tags import forms

THREADS_SHOWN = 8
FORMS: dict[str, type[Form]] = {
    "describe": forms.DescriptionForm,
    "rename": forms.RenameForm,
    "synonyms": forms.SynonymForm,
    "merge": forms.MergeForm,
}


@require_safe
@moderator_page
def manage_tag(request: HttpRequest, tag_name: str) -> HttpResponse:
    tag = access_tag(tag_name)
    return _show(request, tag) if tag.name == tag_name else redirect("manage_tag", tag.name)


@member_action
@moderator_page
def describe(request: MemberRequest, tag_name: str) -> HttpResponse:
    return _send(request, tag_name, "describe", tag_names.describe_tag, done="The description is saved.")


@member_action
@moderator_page
def rename(request: MemberRequest, tag_name: str) -> HttpResponse:
    return _send(request, tag_name, "rename", tag_names.rename_tag, done="Renamed. The old name still works.")


@member_action
@moderator_page
def add_synonym(request: MemberRequest, tag_name: str) -> HttpResponse:
    return _send(request, tag_name, "synonyms", tag_names.add_synonym, done="The synonym is added.")


@require_http_methods(["GET", "HEAD", "POST"])
@moderator_page
def merge(request: MemberRequest, tag_name: str) -> HttpResponse:
    if request.method == "POST":
        done = "Merged. You can undo this under Synonyms."
        return _send(request, tag_name, "merge", tag_names.merge_tags, done=done)
    source = access_tag(tag_name)
    form = forms.MergeForm(request.GET, auto_id="merge-%s")
    if form.is_valid():
        try:
            target = tag_names.merge_target(source, form.cleaned_data["into"])
        except ValidationError as error:
            form.add_error("into", error)
        else:
            context = listing(listed_questions().filter(tagged(source.name)), size=THREADS_SHOWN)
            return render(
                request, "tags/merge.html", context | {"preview": preview_merge(source, target), "form": form}
            )
    return _show(request, source, merge=form)


@member_action
@moderator_page
def separate(request: MemberRequest, tag_name: str) -> HttpResponse:
    target = access_tag(tag_name)
    undo = "undo_merge" in request.POST
    with refusal_as_message(request):
        tag = tag_names.separate_synonym(
            actor=request.user, name=tag_name, undo_merge=undo, reason=reason_in(request)
        )
        undone = "The merge is undone. " if undo else ""
        messages.success(request, f"{undone}“{tag}” is a tag of its own now.")
    return redirect("manage_tag", target.name)


def _send(
    request: MemberRequest, tag_name: str, form_name: str, action: Callable[..., Tag], *, done: str
) -> HttpResponse:
    form = FORMS[form_name](request.POST, auto_id=f"{form_name}-%s")
    if form.is_valid():
        try:
            tag = action(actor=request.user, tag_name=tag_name, **form.cleaned_data)
        except ValidationError as error:
            form.add_error(None, error)
        else:
            messages.success(request, done)
            return redirect("manage_tag", tag.name)
    return _show(request, access_tag(tag_name), **{form_name: form})


def _show(request: HttpRequest, tag: Tag, **refused: Form) -> HttpResponse:
    blank = {
        name: form_class(initial={"description": tag.description}, auto_id=f"{name}-%s")
        for name, form_class in FORMS.items()
    }
    context = {
        "tag": summary_of(tag),
        "forms": blank | refused,
        "merged": set(undoable_merges(tag).values_list("name", flat=True)),
    }
    return render(request, "tags/tag.html", context, status=400 if refused else 200)
