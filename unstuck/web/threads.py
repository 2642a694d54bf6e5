"""A thread's page, and the buttons on its posts."""

from django.contrib import messages
from django.contrib.auth.middleware import get_user
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_safe

from forum.access import access_post, access_question
from forum.actions.accepting import accept_answer, unaccept_answer
from forum.actions.editing import delete_post, restore_post
from forum.actions.notifications import visit_thread
from forum.actions.voting import cast_vote
from forum.merges import page_of
from forum.scores import score_of
from forum.threads import read_thread
from triage.reports import findings_for
from unstuck.web import drafts
from unstuck.web.diagnosis import present_stored
from unstuck.web.errors import failure
from unstuck.web.forms import AnswerForm
from unstuck.web.requests import MemberRequest, member_action, wants_fragment

VOTES = {"1": 1, "0": 0, "-1": -1}


@require_safe
def thread(request: HttpRequest, question_id: int, slug: str = "") -> HttpResponse:
    question = access_question(request.user, question_id)
    if (page := page_of(question)) != question:
        # Temporary, as a merge can be undone. With no fragment here, browsers keep the old link's.
        return redirect(f"{page.get_absolute_url()}?from={question.pk}")
    thread = read_thread(request.user, question, page=_page_asked_for(request))
    findings = findings_for(question)
    duplicates = {str(entry.post.question_id): entry.post for entry in thread.duplicates}
    draft = drafts.take(request, f"answer-{question.pk}")
    context = {
        "user": get_user(request),  # not the lazy stand-in, which is slow, and each post asks a lot of it
        "question": question,
        "thread": thread,
        "came_from": duplicates.get(request.GET.get("from", "")),
        "following": visit_thread(user=request.user, question=question),
        "diagnosis": present_stored(request, findings, may_search="similar" in request.GET),
        "form": AnswerForm(initial=draft.fields),
        "draft": draft,
    }
    return render(request, "thread.html", context)


def _page_asked_for(request: HttpRequest) -> int:
    try:
        return max(int(request.GET.get("page", 1)), 1)
    except ValueError:
        raise Http404 from None


@member_action
def vote(request: MemberRequest, post_id: int) -> HttpResponse:
    value = VOTES.get(request.POST.get("value", ""))
    if value is None:
        return failure(request, 400, "Not a vote", "A vote is 1, -1, or 0 to take it back.")
    post = cast_vote(voter=request.user, post=access_post(request.user, post_id), value=value)
    if wants_fragment(request):
        return render(request, "parts/votes.html", {"post": post, "score": score_of(post), "vote": value})
    return redirect(post)


@member_action
def accept(request: MemberRequest, post_id: int) -> HttpResponse:
    answer = access_post(request.user, post_id)
    accept_answer(actor=request.user, answer=answer)
    return redirect(answer)


@member_action
def unaccept(request: MemberRequest, post_id: int) -> HttpResponse:
    answer = access_post(request.user, post_id)
    unaccept_answer(actor=request.user, answer=answer)
    return redirect(answer)


@member_action
def delete(request: MemberRequest, post_id: int) -> HttpResponse:
    post = access_post(request.user, post_id)
    delete_post(actor=request.user, post=post)
    if post.is_question and post.question.merged_into_id:
        messages.info(
            request, "The merged question and its answers are deleted. The rest of this thread stays."
        )
    elif post.is_question:
        messages.info(request, "The thread is deleted. Only its asker and moderators can still see it.")
    return redirect(post)


@member_action
def restore(request: MemberRequest, post_id: int) -> HttpResponse:
    post = access_post(request.user, post_id)
    restore_post(actor=request.user, post=post)
    return redirect(post)
