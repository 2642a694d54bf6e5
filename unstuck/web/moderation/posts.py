"""Closing and locking threads; hiding, restoring, accepting and purging posts."""

from collections.abc import Callable

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import HttpResponse
from django.shortcuts import redirect
from django.template.defaultfilters import pluralize
from django.views.decorators.cache import never_cache
from django.views.decorators.debug import sensitive_post_parameters

from forum.access import access_post, access_question
from forum.actions.accepting import accept_answer
from forum.actions.editing import hide_post, restore_post
from forum.actions.purging import purge_history, purge_secret, unpurged_revisions
from forum.models import Post, Question
from forum.permissions import can_purge, require, require_standing
from unstuck.web.form_pages import form_page
from unstuck.web.forms import ReasonForm, reason_in
from unstuck.web.moderation.forms import PurgeForm
from unstuck.web.requests import MemberRequest, member_action, moderator_page, refusal_as_message

REVOKE_IT = "Revoke the secret all the same: it may have been read or mailed already."


@member_action
def change_thread(request: MemberRequest, question_id: int, action: Callable[..., Question]) -> HttpResponse:
    question = access_question(request.user, question_id)
    with refusal_as_message(request):
        action(actor=request.user, question=question, reason=reason_in(request))
    return redirect(question)


@moderator_page
def hide(request: MemberRequest, post_id: int) -> HttpResponse:
    post = access_post(request.user, post_id)

    def act(reason: str) -> HttpResponse:
        hide_post(actor=request.user, post=post, reason=reason)
        return redirect(post)

    return form_page(request, "moderation/hide.html", ReasonForm, act, post=post)


@moderator_page
def unhide(request: MemberRequest, post_id: int) -> HttpResponse:
    post = access_post(request.user, post_id)

    def act(reason: str) -> HttpResponse:
        restore_post(actor=request.user, post=post, reason=reason)
        return redirect(post)

    return form_page(request, "moderation/unhide.html", ReasonForm, act, post=post)


@moderator_page
def accept_for_asker(request: MemberRequest, post_id: int) -> HttpResponse:
    answer = access_post(request.user, post_id, kind=Post.Kind.ANSWER)

    def act(reason: str) -> HttpResponse:
        accept_answer(actor=request.user, answer=answer, reason=reason)
        return redirect(answer)

    return form_page(request, "moderation/accept.html", ReasonForm, act, post=answer)


@sensitive_post_parameters()
@never_cache
@login_required
def purge(request: MemberRequest, post_id: int) -> HttpResponse:
    post = access_post(request.user, post_id)
    require_standing(request.user)
    require(can_purge(request.user, post), "Only its author or a moderator can purge a post.")

    def act(secret: str, reason: str) -> HttpResponse:
        count = purge_secret(actor=request.user, post=post, secret=secret, reason=reason)
        request.session.update(request.session.load())  # or saving it brings its old drafts back
        messages.success(request, f"Erased from {count} post{pluralize(count)}. {REVOKE_IT}")
        return redirect(access_post(request.user, post_id))  # the old title would put it in the address

    earlier = unpurged_revisions(post).count()
    return form_page(request, "moderation/purge.html", PurgeForm, act, post=post, earlier=earlier)


@member_action
def purge_revisions(request: MemberRequest, post_id: int) -> HttpResponse:
    post = access_post(request.user, post_id)
    with refusal_as_message(request):
        purge_history(actor=request.user, post=post, reason=reason_in(request))
        messages.success(request, f"The earlier revisions are erased. {REVOKE_IT}")
    return redirect("history", post.pk)
