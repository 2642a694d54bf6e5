"""The follow buttons, and the list of what a member follows."""

from django.contrib.auth.decorators import login_required
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_safe

from forum.access import access_question
from forum.actions.following import follow, unfollow
from forum.inbox.follows import followed_tags, followed_threads
from forum.lists import read_page
from forum.models import Question, Tag
from forum.synonyms import access_tag
from unstuck.web.errors import failure
from unstuck.web.lists import page_start
from unstuck.web.requests import MemberRequest, member_action, wants_fragment

CHOICES = {"yes": follow, "no": unfollow}


@login_required
@require_safe
def following(request: MemberRequest) -> HttpResponse:
    page = read_page(followed_threads(request.user), after=page_start(request))
    context = {
        "tab": "following",
        "tags": followed_tags(request.user),
        "rows": page.rows,
        "next_after": page.next_after,
    }
    return render(request, "inbox/following.html", context)


@member_action
def follow_thread(request: MemberRequest, question_id: int) -> HttpResponse:
    return _choose(request, access_question(request.user, question_id))


@member_action
def follow_tag(request: MemberRequest, tag_name: str) -> HttpResponse:
    return _choose(request, access_tag(tag_name))


def _choose(request: MemberRequest, subject: Question | Tag) -> HttpResponse:
    action = CHOICES.get(request.POST.get("follow", ""))
    if action is None:
        return failure(request, 400, "Not a choice", "`follow` is yes or no.")
    action(user=request.user, subject=subject)
    is_listed = "listed" in request.POST
    if not wants_fragment(request):
        return redirect("following" if is_listed else subject)
    context = {
        "subject": subject,
        "noun": "tag" if isinstance(subject, Tag) else "thread",
        "following": action is follow,
        "listed": is_listed,
    }
    return render(request, "inbox/follow_button.html", context)
