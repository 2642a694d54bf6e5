"""What views ask of a request."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from functools import wraps
from typing import Any

from django.contrib import messages
from django.contrib.auth.views import redirect_to_login
from django.core.exceptions import ValidationError
from django.http import Http404, HttpRequest, HttpResponse, HttpResponseBase
from django.urls import reverse

from forum.models import User
from forum.permissions import is_moderator, require
from pastes.secrets import SecretKind, make_storable


class MemberRequest(HttpRequest):
    user: User


def member_action(view: Callable[..., HttpResponseBase]) -> Callable[..., HttpResponseBase]:
    """A button's view. A visitor signs in and returns to the button's page, as a POST cannot be resumed."""

    @wraps(view)
    def guarded(request: HttpRequest, **arguments: Any) -> HttpResponseBase:
        if request.method != "POST":
            raise Http404
        if not request.user.is_authenticated:
            return redirect_to_login(request.headers.get("Referer") or reverse("home"))
        return view(request, **arguments)

    return guarded


def moderator_page(view: Callable[..., HttpResponse]) -> Callable[..., HttpResponse]:
    """A page that only moderators see. Whatever it changes, the action checks for itself."""

    @wraps(view)
    def guarded(request: HttpRequest, **arguments: Any) -> HttpResponse:
        if not request.user.is_authenticated:
            return redirect_to_login(request.get_full_path())
        require(is_moderator(request.user), "This page is for moderators.")
        return view(request, **arguments)

    return guarded


def wants_fragment(request: HttpRequest) -> bool:
    """Whether a script asked, to put the reply into the page that is open."""
    return request.headers.get("X-Requested-With") == "fetch"


def typed_words(request: HttpRequest) -> str:
    """What is in the box that narrows a list."""
    return make_storable(request.GET.get("q", "")).strip()


def warn_of_secrets(request: HttpRequest, kinds: Iterable[SecretKind]) -> None:
    for kind in dict.fromkeys(kinds):
        messages.warning(request, f"A secret was taken out of your text ({kind.name}). {kind.advice}")


@contextmanager
def refusal_as_message(request: HttpRequest) -> Iterator[None]:
    """For a button with no form to show an error in."""
    try:
        yield
    except ValidationError as error:
        messages.error(request, " ".join(error.messages))
