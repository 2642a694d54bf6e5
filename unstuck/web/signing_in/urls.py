"""Only the views of allauth that the forum uses. Its code finds them by these names."""

from functools import wraps
from typing import Any

from allauth.account import views as account
from allauth.decorators import rate_limit
from allauth.mfa.base import views as mfa
from allauth.mfa.recovery_codes import views as codes
from allauth.socialaccount import views as social
from django.conf import settings
from django.http import Http404, HttpRequest, HttpResponseBase
from django.urls import include, path, re_path
from django.views.decorators.cache import never_cache

from unstuck.web.limits import SIGN_UPS, View, limited
from unstuck.web.signing_in import deactivating, invitations, providers, security

as_sign_up = limited(SIGN_UPS, when=lambda request: request.method == "POST")


def with_passwords(view: View) -> View:
    @wraps(view)
    def guarded(request: HttpRequest, **arguments: Any) -> HttpResponseBase:
        if not settings.PASSWORDS:
            raise Http404
        return view(request, **arguments)

    return guarded


entrance_patterns = [
    path("login/", account.login, name="account_login"),
    path("login/code/", security.ask_for_code, name="mfa_authenticate"),
    path("logout/", account.logout, name="account_logout"),
    path("inactive/", account.account_inactive, name="account_inactive"),
    path("signup/", as_sign_up(account.signup), name="account_signup"),
    path("confirm-email/", account.email_verification_sent, name="account_email_verification_sent"),
    path("reauthenticate/", account.reauthenticate, name="account_reauthenticate"),
    path("reauthenticate/code/", mfa.reauthenticate, name="mfa_reauthenticate"),
]
password_patterns = [
    re_path(f"^{route}$", with_passwords(view), name=name)
    for route, view, name in [
        ("change/", account.password_change, "account_change_password"),
        ("set/", account.password_set, "account_set_password"),
        ("reset/", account.password_reset, "account_reset_password"),
        ("reset/done/", account.password_reset_done, "account_reset_password_done"),
        ("reset/key/done/", account.password_reset_from_key_done, "account_reset_password_from_key_done"),
        (
            "reset/key/(?P<uidb36>[0-9A-Za-z]+)-(?P<key>.+)/",
            account.password_reset_from_key,
            "account_reset_password_from_key",
        ),
    ]
]
provider_patterns = [
    re_path("^(?P<provider_id>github|oidc)/login/$", providers.login, name="provider_login"),
    path("github/callback/", providers.callback, {"provider_id": "github"}, name="github_callback"),
    re_path("^(?P<provider_id>oidc)/callback/$", providers.callback, name="openid_connect_callback"),
    path(
        "signup/provider/",
        as_sign_up(rate_limit(action="signup")(social.signup)),
        name="socialaccount_signup",
    ),
    path("login/cancelled/", social.login_cancelled, name="socialaccount_login_cancelled"),
    path("reauthenticate/provider/", security.sign_in_again, name="provider_reauthenticate"),
]
security_patterns = [
    *(
        path("", security.security, name=name)
        for name in ("security", "mfa_index", "socialaccount_connections")
    ),
    path("connections/<int:connection_id>/remove/", security.remove_connection, name="remove_connection"),
    path("app/", never_cache(security.SetUpApp.as_view()), name="mfa_activate_totp"),
    path("app/remove/", security.RemoveApp.as_view(), name="mfa_deactivate_totp"),
    path("codes/", codes.view_recovery_codes, name="mfa_view_recovery_codes"),
    path("codes/new/", codes.generate_recovery_codes, name="mfa_generate_recovery_codes"),
    path("codes/download/", codes.download_recovery_codes, name="mfa_download_recovery_codes"),
]
urlpatterns = [
    path("accounts/", include([*entrance_patterns, *provider_patterns])),
    path("accounts/password/", include(password_patterns)),
    path("accounts/security/", include(security_patterns)),
    path("invitations/<str:key>/", invitations.accept, name="invitation"),
    path("moderation/invitations/", invitations.invitations, name="invitations"),
    path("moderation/invitations/<int:invitation_id>/revoke/", invitations.revoke, name="revoke_invitation"),
    path("moderation/members/<str:username>/deactivate/", deactivating.deactivate, name="deactivate"),
    path("moderation/members/<str:username>/reactivate/", deactivating.reactivate, name="reactivate"),
]
