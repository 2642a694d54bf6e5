"""Adding, serving and removing images."""

import logging

from django.conf import settings
from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.core.exceptions import ValidationError
from django.core.files.storage import default_storage
from django.core.paginator import Paginator
from django.http import FileResponse, HttpRequest, HttpResponse, HttpResponseBase, JsonResponse
from django.shortcuts import redirect, render
from django.utils.cache import get_conditional_response
from django.utils.http import quote_etag
from django.views.decorators.cache import cache_control
from django.views.decorators.http import require_POST, require_safe

from forum.access import access_post, visible_posts
from forum.actions.uploading import UNPOSTED_LIFE, add_upload, remove_upload
from forum.images import MEDIA_TYPES
from forum.models import User
from forum.permissions import require
from forum.uploads import access_upload, can_remove_upload, names_in, visible_uploads
from unstuck.web.errors import failure
from unstuck.web.forms import ReasonForm
from unstuck.web.requests import MemberRequest
from unstuck.web.uploads.forms import ImageForm

logger = logging.getLogger(__name__)

PAGE_SIZE = 12


@require_safe
@cache_control(private=True, no_cache=True)  # a browser keeps it, but asks whether it may still be shown
def serve(request: HttpRequest, name: str) -> HttpResponseBase:
    if not (visible_uploads(request.user).filter(name=name).exists() and _is_stored(name)):
        return render(request, "uploads/absent.svg", content_type="image/svg+xml", status=404)
    etag = quote_etag(name)
    response = get_conditional_response(request, etag=etag) or FileResponse(
        default_storage.open(name), content_type=MEDIA_TYPES[name.partition(".")[2]]
    )
    response["ETag"] = etag
    return response


def _is_stored(name: str) -> bool:
    if default_storage.exists(name):
        return True
    logger.error(
        "%s is missing from %s. Every web server and worker must share that folder.",
        name,
        settings.MEDIA_ROOT,
    )
    return False


@require_POST
def add_to_editor(request: HttpRequest) -> HttpResponse:
    if not isinstance(request.user, User):
        return failure(request, 403, "Sign in to add an image", "What you wrote is kept.")
    form = ImageForm(request.POST, request.FILES)
    if not form.is_valid():
        return failure(request, 400, "That image was not added", str(form.errors["image"][0]))
    try:
        upload = add_upload(uploader=request.user, content=form.cleaned_data["image"].read())
    except ValidationError as error:
        return failure(request, 400, "That image was not added", " ".join(error.messages))
    return JsonResponse({"text": upload.markdown, "warnings": []})


@login_required
def own_images(request: MemberRequest) -> HttpResponse:
    """Also the way to add one without JavaScript."""
    form = ImageForm(request.POST, request.FILES) if request.method == "POST" else ImageForm()
    if form.is_valid():
        try:
            add_upload(uploader=request.user, content=form.cleaned_data["image"].read())
        except ValidationError as error:
            form.add_error("image", error)
        else:
            messages.success(request, "The image is added. Copy the line under it into your post.")
            return redirect("uploads")
    uploads = request.user.uploads.filter(removed_at=None).order_by("-pk")
    page = Paginator(uploads, PAGE_SIZE).get_page(request.GET.get("page"))
    context = {"form": form, "uploads": page, "unposted_life": UNPOSTED_LIFE}
    return render(request, "uploads/own.html", context, status=400 if form.is_bound else 200)


@login_required
@require_safe
def post_images(request: MemberRequest, post_id: int) -> HttpResponse:
    post = access_post(request.user, post_id)
    uploads = visible_uploads(request.user).filter(name__in=names_in(post)).order_by("pk")
    return render(request, "uploads/post.html", {"post": post, "uploads": uploads})


@login_required
def remove(request: MemberRequest, name: str) -> HttpResponse:
    upload = access_upload(request.user, name)
    require(can_remove_upload(request.user, upload), "Only its uploader or a moderator can remove an image.")
    posts = visible_posts(request.user).filter(uploads=upload).select_related("question").order_by("pk")
    form = ReasonForm(request.POST if request.method == "POST" else None)
    if not form.is_valid():
        return render(request, "uploads/remove.html", {"upload": upload, "posts": posts, "form": form})
    remove_upload(actor=request.user, upload=upload, reason=form.cleaned_data["reason"])
    messages.success(request, "The image is erased. If it showed a key or a password, replace that too.")
    return redirect(posts.first() or "uploads")
