"""Flagging a post, and the queue in which moderators review flags."""

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.core.exceptions import ValidationError
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_safe

from forum.access import access_post
from forum.actions.editing import hide_post
from forum.actions.flagging import flag_post, resolve_flags
from forum.flags import flagged_posts
from forum.models import Flag
from forum.permissions import require_standing
from unstuck.web.form_pages import form_page
from unstuck.web.forms import reason_in
from unstuck.web.moderation.forms import FlagForm
from unstuck.web.paging import newest_page
from unstuck.web.requests import MemberRequest, member_action, moderator_page, refusal_as_message


@login_required
def flag(request: MemberRequest, post_id: int) -> HttpResponse:
    post = access_post(request.user, post_id)
    require_standing(request.user)

    def send(kind: str, note: str) -> HttpResponse:
        flag_post(flagger=request.user, post=post, kind=kind, note=note)
        messages.success(request, "Thank you. A moderator will look at it.")
        return redirect(post)

    earlier = post.flags.filter(flagger=request.user).first()
    return form_page(request, "moderation/flag.html", FlagForm, send, post=post, earlier=earlier)


@require_safe
@moderator_page
def queue(request: HttpRequest) -> HttpResponse:
    posts, next_after = newest_page(request, flagged_posts())
    cases = [(post, {flag.kind for flag in post.flags.all()}) for post in posts]
    return render(request, "moderation/flags.html", {"cases": cases, "next_after": next_after})


@member_action
def review(request: MemberRequest, post_id: int) -> HttpResponse:
    post = access_post(request.user, post_id)
    outcome = request.POST.get("outcome")
    with refusal_as_message(request):
        if outcome == "hidden":
            hide_post(actor=request.user, post=post, reason=reason_in(request))
            messages.success(request, f"The {post.kind} is hidden. You can undo that in the audit log.")
        elif outcome in Flag.Outcome.values:
            resolve_flags(actor=request.user, post=post, outcome=outcome, reason=reason_in(request))
            messages.success(request, f"The flags on that {post.kind} are {outcome}.")
        else:
            raise ValidationError("Choose what becomes of the flags.")
    return redirect("flag_queue")
