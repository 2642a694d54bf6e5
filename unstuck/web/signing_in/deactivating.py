from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect

from forum.access import access_member
from unstuck.signing_in.deactivating import deactivate_member, reactivate_member
from unstuck.web.forms import reason_in
from unstuck.web.requests import MemberRequest, member_action, refusal_as_message


@member_action
def deactivate(request: MemberRequest, username: str) -> HttpResponse:
    member = access_member(request.user, username)
    with refusal_as_message(request):
        deactivate_member(actor=request.user, member=member, reason=reason_in(request))
        messages.success(request, f"{member} is signed out, and their tokens and their bots' are revoked.")
    return redirect("member", member.username)


@member_action
def reactivate(request: MemberRequest, username: str) -> HttpResponse:
    member = access_member(request.user, username)
    with refusal_as_message(request):
        reactivate_member(actor=request.user, member=member, reason=reason_in(request))
        messages.success(request, f"{member} can sign in again.")
    return redirect("member", member.username)
