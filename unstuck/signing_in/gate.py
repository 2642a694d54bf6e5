"""Stands before every route: a private forum's visitors must sign in, and some members show a second factor.

A route is closed unless it is named here. Static files and the probes are answered further out.
"""

from django.conf import settings
from django.contrib.auth.views import redirect_to_login
from django.http import HttpRequest, HttpResponse
from django.urls import Resolver404, ResolverMatch, resolve
from django.utils.cache import patch_cache_control

from forum.models import User
from unstuck.api.authentication import BearerAuthentication, has_token_to_read
from unstuck.middleware import Handler
from unstuck.signing_in.second_factor import has_second_factor, has_shown_second_factor, needs_second_factor
from unstuck.web.errors import failure
from unstuck.web.requests import wants_fragment

# None of these shows anything that members wrote.
OPEN = {
    *("account_login", "account_logout", "account_inactive", "mfa_authenticate"),
    *("account_signup", "account_email_verification_sent", "invitation", "setup"),
    *("account_reset_password", "account_reset_password_done"),
    *("account_reset_password_from_key", "account_reset_password_from_key_done"),
    *("provider_login", "github_callback", "openid_connect_callback"),
    *("socialaccount_signup", "socialaccount_login_cancelled"),
    "unsubscribe",
}
# Feed readers and bots have no session.
OPEN_TO_TOKENS = {"questions_feed", "answers_feed", "tag_feed", "upload"}
FOR_SETTING_UP = {"mfa_activate_totp", "account_reauthenticate", "provider_reauthenticate"}
API = "/api/v1/"


class Gate:
    def __init__(self, get_response: Handler) -> None:
        self.get_response = get_response

    def __call__(self, request: HttpRequest) -> HttpResponse:
        response = _stop_visitor(request) or _stop_member(request) or self.get_response(request)
        if settings.PRIVATE:
            response["X-Robots-Tag"] = "noindex"
            if "Cache-Control" in response:  # without one, it gets the site's, which is private
                patch_cache_control(response, private=True)
        return response


def _stop_visitor(request: HttpRequest) -> HttpResponse | None:
    """The reply is the same whether or not the address leads anywhere."""
    if not settings.PRIVATE:
        return None
    if request.path == "/robots.txt":
        return HttpResponse("User-agent: *\nDisallow: /\n", content_type="text/plain; charset=utf-8")
    if request.user.is_authenticated:
        return None
    route = _route_of(request)
    if route is None and request.path.startswith(API):
        return None  # its 404 tells a client more than a sign-in page would
    if route and (route.url_name in OPEN or _asks_for_a_token(route)):
        return None
    if route and route.url_name in OPEN_TO_TOKENS and has_token_to_read(request):
        return None
    return _send_to(request, settings.LOGIN_URL, "Sign in first", "Only its members can use this forum.")


def _stop_member(request: HttpRequest) -> HttpResponse | None:
    if settings.MFA == "optional":
        return None
    user = request.user
    if not isinstance(user, User) or not needs_second_factor(user) or has_shown_second_factor(request):
        return None
    # With a factor that it has not shown, a session must not reach the pages that replace or reveal it.
    is_set_up = has_second_factor(user)
    step = "mfa_reauthenticate" if is_set_up else "mfa_activate_totp"
    route = _route_of(request)
    allowed = OPEN | ({step} if is_set_up else FOR_SETTING_UP)
    if route and (route.url_name in allowed or _asks_for_a_token(route)):
        return None
    return _send_to(request, step, "This needs your second factor", "Open the forum in another tab to go on.")


def _route_of(request: HttpRequest) -> ResolverMatch | None:
    try:
        return resolve(request.path_info)
    except Resolver404:
        return None


def _asks_for_a_token(route: ResolverMatch) -> bool:
    view = getattr(route.func, "view_class", None)
    return BearerAuthentication in getattr(view, "authentication_classes", ())


def _send_to(request: HttpRequest, page: str, title: str, advice: str) -> HttpResponse:
    """A redirect would lose what a form sent, and a script would put the sign-in page inside another."""
    if request.method in ("GET", "HEAD") and not wants_fragment(request):
        return redirect_to_login(request.get_full_path(), page)
    return failure(request, 403, title, advice)
