"""The inbox."""

from django import forms
from django.contrib.auth.decorators import login_required
from django.db.models import BigIntegerField
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.views.decorators.http import require_safe

from forum.actions.notifications import mark_read, renew_count
from forum.inbox.reading import inbox_of
from forum.inbox.wording import sentence_for
from forum.lists import PAGE_SIZE
from unstuck.web.errors import failure
from unstuck.web.lists import page_start
from unstuck.web.paging import newest_page
from unstuck.web.requests import MemberRequest, member_action


class ReadForm(forms.Form):
    id = forms.IntegerField(required=False, min_value=1, max_value=BigIntegerField.MAX_BIGINT)
    up_to = forms.IntegerField(required=False)


@login_required
@require_safe
def inbox(request: MemberRequest) -> HttpResponse:
    renew_count(user=request.user)  # the worker may not yet have caught up with a hidden post
    only_unread = "unread" in request.GET
    shown, next_after = newest_page(request, inbox_of(request.user, only_unread=only_unread), size=PAGE_SIZE)
    context = {
        "tab": "unread" if only_unread else "all",
        "notifications": [(notification, sentence_for(notification)) for notification in shown],
        "newest_id": shown[0].pk if shown and page_start(request) is None else None,
        "next_after": next_after,
    }
    return render(request, "inbox/inbox.html", context)


@member_action
def read(request: MemberRequest) -> HttpResponse:
    """The form's address carries the inbox's own query, to return to."""
    form = ReadForm(request.POST)
    if not form.is_valid():
        return failure(request, 400, "Not a notification", "Go back to your inbox and try again.")
    one = form.cleaned_data["id"]
    mark_read(user=request.user, ids=None if one is None else [one], up_to=form.cleaned_data["up_to"])
    return redirect(reverse("inbox", query=request.GET))
