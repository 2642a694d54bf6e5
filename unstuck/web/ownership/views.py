"""Downloading one's data and deleting one's account. A suspension takes away neither."""

from functools import partial
from tempfile import TemporaryFile

from allauth.decorators import rate_limit
from django.contrib import messages
from django.contrib.auth import logout
from django.contrib.auth.decorators import login_required
from django.http import FileResponse, HttpResponse
from django.shortcuts import redirect, render
from django.utils import timezone
from django.views.decorators.cache import never_cache
from django.views.decorators.debug import sensitive_post_parameters
from django.views.decorators.http import require_safe

from forum.models import Post
from unstuck.home import Home
from unstuck.personal_data.archive import write_archive
from unstuck.personal_data.deletion import delete_account
from unstuck.web.form_pages import form_page
from unstuck.web.limits import DOWNLOADS, limited
from unstuck.web.ownership.forms import DeletionForm
from unstuck.web.requests import MemberRequest, member_action


@login_required
@require_safe
def your_data(request: MemberRequest) -> HttpResponse:
    return render(request, "ownership/your_data.html")


@never_cache
@member_action
@limited(DOWNLOADS)
def download(request: MemberRequest) -> FileResponse:
    # It has no name, and goes when the response closes it. The system's folder for these may be in memory.
    archive = TemporaryFile(dir=Home.locate().run)  # noqa: SIM115
    write_archive(request.user, archive)
    archive.seek(0)
    name = f"{request.user.username}-{timezone.now():%Y-%m-%d}.zip"
    return FileResponse(archive, as_attachment=True, filename=name)


@login_required
@sensitive_post_parameters("password")
@rate_limit(action="reauthenticate")  # type: ignore[untyped-decorator]
def delete(request: MemberRequest) -> HttpResponse:
    def act(posts: str, **_: object) -> HttpResponse:
        delete_account(user=request.user, erase_posts=posts == "erase")
        logout(request)
        messages.success(request, "Your account is deleted.")
        response = redirect("home")
        response["Clear-Site-Data"] = '"storage"'  # the drafts in this browser
        return response

    form = partial(DeletionForm, user=request.user)
    count = Post.objects.filter(author__in=request.user.household).count()
    return form_page(request, "ownership/delete.html", form, act, posts=count)
