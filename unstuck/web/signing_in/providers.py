"""The way out to GitHub or the OIDC provider, and back."""

from collections.abc import Callable
from functools import partial

from allauth.decorators import rate_limit
from allauth.socialaccount.helpers import render_authentication_error
from allauth.socialaccount.providers.github import views as github
from allauth.socialaccount.providers.openid_connect import views as oidc
from django.conf import settings
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_GET, require_POST

View = Callable[[HttpRequest], HttpResponse]

LOGINS: dict[str, View] = {"github": github.oauth2_login, "oidc": partial(oidc.login, provider_id="oidc")}
CALLBACKS: dict[str, View] = {
    "github": github.oauth2_callback,
    "oidc": partial(oidc.callback, provider_id="oidc"),
}


@never_cache
@require_POST
@rate_limit(action="login")  # type: ignore[untyped-decorator]
def login(request: HttpRequest, provider_id: str) -> HttpResponse:
    """Leaves by a page: a redirect after a form is bound by `form-action`, however far it is passed on."""
    response = _call(LOGINS, request, provider_id)
    if "Location" not in response:
        return response
    context = {"name": settings.SIGN_IN_PROVIDERS[provider_id]["name"], "url": response["Location"]}
    page = render(request, "socialaccount/leaving.html", context)
    page["Refresh"] = f"0; url={context['url']}"
    return page


@never_cache
@require_GET
def callback(request: HttpRequest, provider_id: str) -> HttpResponse:
    return _call(CALLBACKS, request, provider_id)


def _call(views: dict[str, View], request: HttpRequest, provider_id: str) -> HttpResponse:
    if provider_id not in settings.SIGN_IN_PROVIDERS:
        raise Http404
    try:
        return views[provider_id](request)
    except (OSError, KeyError) as error:  # it is out of reach, or does not answer as a provider should
        response: HttpResponse = render_authentication_error(request, provider_id, exception=error)
        response.status_code = 502
        return response
