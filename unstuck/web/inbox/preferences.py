"""Choosing what to hear of, in the settings or from a link in mail."""

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.cache import never_cache
from django.views.decorators.csrf import csrf_exempt
from django.views.decorators.http import require_http_methods

from forum.actions.notifications import set_preference
from forum.inbox.letters import access_subscription
from forum.inbox.reading import preferences_of
from forum.models import Notification
from unstuck.web.errors import failure
from unstuck.web.requests import MemberRequest


@login_required
@require_http_methods(["GET", "HEAD", "POST"])
def choose(request: MemberRequest) -> HttpResponse:
    if request.method != "POST":
        return render(request, "inbox/preferences.html", {"preferences": preferences_of(request.user)})
    in_inbox, by_mail = request.POST.getlist("inbox"), request.POST.getlist("email")
    for kind in Notification.Kind:
        set_preference(user=request.user, kind=kind, inbox=kind in in_inbox, email=kind in by_mail)
    messages.success(request, "Your notification settings are saved.")
    return redirect("notification_settings")


@csrf_exempt  # a mail provider posts here with no cookie (RFC 8058), and the signed key is the proof
@never_cache
@require_http_methods(["GET", "HEAD", "POST"])
def unsubscribe(request: HttpRequest, key: str) -> HttpResponse:
    """A GET changes nothing, since scanners open every link in a mail."""
    try:
        user, kind = access_subscription(key)
    except Http404:
        advice = "Copy the whole link from the mail, or sign in and open Notifications in your settings."
        return failure(request, 404, "This unsubscribe link is not valid", advice)
    is_done, stops_all = request.method == "POST", "all" in request.POST
    if is_done:
        for each in list(Notification.Kind) if stops_all else [kind]:
            set_preference(user=user, kind=each, email=False)
    context = {"member": user, "kind": kind.label, "is_done": is_done, "stops_all": stops_all}
    return render(request, "inbox/unsubscribe.html", context)
