"""Finding members, and suspending them, removing their spam or changing their role."""

from typing import Any

from django.contrib import messages
from django.core.exceptions import ValidationError
from django.forms import Form
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_safe

from forum.access import access_member
from forum.actions.accounts import change_role, roles_for
from forum.actions.spam import latest_removal, preview_spam, remove_spam, restore_spam
from forum.actions.suspending import reinstate_member, suspend_member
from forum.audit import find_events
from forum.members import Group, find_members
from forum.pace import is_newcomer
from forum.permissions import is_admin
from forum.profiles import record_of, reputations
from unstuck.audit.entries import describe
from unstuck.web.form_pages import form_page
from unstuck.web.forms import ReasonForm, reason_in
from unstuck.web.moderation.forms import RoleForm, SuspensionForm
from unstuck.web.paging import newest_page
from unstuck.web.requests import MemberRequest, member_action, moderator_page, refusal_as_message, typed_words

EVENTS_SHOWN = 10
POSTS_SHOWN = 50


@require_safe
@moderator_page
def members(request: HttpRequest) -> HttpResponse:
    words, group = typed_words(request), request.GET.get("group", "")
    group = group if group in list(Group) else Group.EVERYONE
    found, next_after = newest_page(request, find_members(request.user, words=words, group=group))
    points = reputations(found)
    context = {
        "rows": [(each, points[each.pk]) for each in found],
        "next_after": next_after,
        "words": words,
        "group": group,
        "groups": list(Group),
    }
    return render(request, "moderation/members.html", context)


@require_safe
@moderator_page
def member(request: MemberRequest, username: str) -> HttpResponse:
    member = access_member(request.user, username)
    events = find_events(member=member).order_by("-pk")[:EVENTS_SHOWN]
    reputation = record_of(member).reputation
    context = {
        "member": member,
        "reputation": reputation,
        "is_newcomer": is_newcomer(member, reputation=reputation),
        "posts": member.posts.filter(deleted_at=None).count(),
        "suspension": SuspensionForm(),
        "removal": latest_removal(member),
        "roles": roles_for(member) if is_admin(request.user) else [],
        "entries": describe(request.user, list(events)),
    }
    return render(request, "moderation/member.html", context)


@member_action
def suspend(request: MemberRequest, username: str) -> HttpResponse:
    member = access_member(request.user, username)
    with refusal_as_message(request):
        given = _cleaned(SuspensionForm(request.POST))
        suspend_member(actor=request.user, member=member, days=given["term"], reason=given["reason"])
    return redirect("member", member.username)


@member_action
def reinstate(request: MemberRequest, username: str) -> HttpResponse:
    member = access_member(request.user, username)
    with refusal_as_message(request):
        reinstate_member(actor=request.user, member=member, reason=reason_in(request))
        messages.success(request, f"{member} can write again.")
    return redirect("member", member.username)


@member_action
def role(request: MemberRequest, username: str) -> HttpResponse:
    member = access_member(request.user, username)
    with refusal_as_message(request):
        member = change_role(actor=request.user, member=member, **_cleaned(RoleForm(request.POST)))
        messages.success(request, f"The role of {member} is now {member.get_role_display().lower()}.")
    # An admin who steps down may no longer see the page that they came from.
    return redirect(member) if member == request.user else redirect("member", member.username)


@moderator_page
def spam(request: MemberRequest, username: str) -> HttpResponse:
    member = access_member(request.user, username)
    found = preview_spam(actor=request.user, member=member)

    def act(reason: str) -> HttpResponse:
        remove_spam(actor=request.user, member=member, reason=reason)
        messages.success(request, f"All that {member} posted is hidden, and they are suspended.")
        return redirect("member", member.username)

    posts = found.posts.select_related("question").defer("body_html").order_by("-pk")[:POSTS_SHOWN]
    return form_page(request, "moderation/spam.html", ReasonForm, act, member=member, spam=found, posts=posts)


@member_action
def undo_spam(request: MemberRequest, username: str) -> HttpResponse:
    member = access_member(request.user, username)
    with refusal_as_message(request):
        restore_spam(actor=request.user, member=member, reason=reason_in(request))
        messages.success(request, "The removal is undone.")
    return redirect("member", member.username)


def _cleaned(form: Form) -> dict[str, Any]:
    if not form.is_valid():
        problems = [f"{form[name].label}: {errors[0]}" for name, errors in form.errors.items()]
        raise ValidationError(["Nothing was done.", *problems])
    return form.cleaned_data
