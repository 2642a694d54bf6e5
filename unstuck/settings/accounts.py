"""Who may read, sign up and sign in. docs/sign-in.md explains each variable."""

import os
import re
from typing import Any
from urllib.parse import urlsplit

from unstuck.home import SetupError
from unstuck.settings.site import RATE_LIMITS, SITE_NAME
from unstuck.settings.sources import names, switch

_DOMAIN = re.compile(r"[a-z0-9-]+(\.[a-z0-9-]+)+")  # lab.example.org
_LOOPBACK = [("http", host) for host in ("localhost", "127.0.0.1", "::1")]


def _choice(name: str, *choices: str, default: str) -> str:
    value = os.environ.get(name, "").strip().lower() or default
    if value not in choices:
        raise SetupError(f"{name} must be {', '.join(choices[:-1])} or {choices[-1]}, not {value!r}.")
    return value


def _domains(name: str) -> list[str]:
    domains = [domain.lower().removeprefix("@") for domain in names(name)]
    for domain in domains:
        if not _DOMAIN.fullmatch(domain):
            raise SetupError(f"{name} must look like example.org,lab.example.org, not {domain!r}.")
    return domains


def _provider(prefix: str, *, default_url: str = "") -> dict[str, str] | None:
    given = {
        part: os.environ.get(f"{prefix}_{part}", "").strip() for part in ("URL", "CLIENT_ID", "CLIENT_SECRET")
    }
    if not any(given.values()):
        return None
    given["URL"] = given["URL"].removesuffix("/.well-known/openid-configuration").rstrip("/") or default_url
    for part, value in given.items():
        if not value:
            raise SetupError(f"{prefix}_{part} is missing. Set it, or unset the other {prefix} variables.")
    if not _is_safe_to_trust(given["URL"]):
        raise SetupError(f"{prefix}_URL must look like https://id.example.org, not {given['URL']!r}.")
    return {"url": given["URL"], "client_id": given["CLIENT_ID"], "secret": given["CLIENT_SECRET"]}


def _is_safe_to_trust(url: str) -> bool:
    """Only TLS shows that it is the provider who says who someone is."""
    try:
        parts = urlsplit(url)
    except ValueError:
        return False
    return bool(parts.hostname) if parts.scheme == "https" else (parts.scheme, parts.hostname) in _LOOPBACK


PRIVATE = switch("UNSTUCK_PRIVATE", default=False)
SIGN_UP_DOMAINS = _domains("UNSTUCK_SIGN_UP_DOMAINS")
_by_default = "invitation" if PRIVATE or SIGN_UP_DOMAINS else "open"
SIGN_UP_IS_OPEN = _choice("UNSTUCK_SIGN_UP", "open", "invitation", default=_by_default) == "open"
VERIFY_EMAIL = switch("UNSTUCK_VERIFY_EMAIL", default=bool(SIGN_UP_DOMAINS))
PASSWORDS = switch("UNSTUCK_PASSWORDS", default=True)
MFA = _choice("UNSTUCK_MFA", "optional", "moderators", "everyone", default="optional")

# Each is under the name that its connections are stored by.
SIGN_IN_PROVIDERS: dict[str, dict[str, str]] = {}
SOCIALACCOUNT_PROVIDERS: dict[str, dict[str, Any]] = {}
if _oidc := _provider("UNSTUCK_OIDC"):
    _oidc["name"] = os.environ.get("UNSTUCK_OIDC_NAME", "").strip() or "single sign-on"
    SIGN_IN_PROVIDERS["oidc"] = _oidc
    SOCIALACCOUNT_PROVIDERS["openid_connect"] = {
        "APP": _oidc | {"provider_id": "oidc", "settings": {"server_url": _oidc["url"]}},
        "OAUTH_PKCE_ENABLED": True,
    }
if _github := _provider("UNSTUCK_GITHUB", default_url="https://github.com"):
    SIGN_IN_PROVIDERS["github"] = _github | {"name": "GitHub"}
    SOCIALACCOUNT_PROVIDERS["github"] = {"APP": _github, "OAUTH_PKCE_ENABLED": True}
    if _github["url"] != "https://github.com":  # allauth takes any address to be an Enterprise server's
        SOCIALACCOUNT_PROVIDERS["github"]["GITHUB_URL"] = _github["url"]

if SIGN_UP_DOMAINS and SIGN_UP_IS_OPEN:
    raise SetupError("UNSTUCK_SIGN_UP=open lets in any address. Unset it, or UNSTUCK_SIGN_UP_DOMAINS.")
if SIGN_UP_DOMAINS and not VERIFY_EMAIL:
    raise SetupError("UNSTUCK_SIGN_UP_DOMAINS needs verified addresses. Unset UNSTUCK_VERIFY_EMAIL.")
if not PASSWORDS and not SIGN_IN_PROVIDERS:
    raise SetupError("UNSTUCK_PASSWORDS=off leaves no way to sign in. Set up GitHub or OIDC first.")

# All of them, whatever is turned on, so that every forum has the same tables.
ACCOUNT_APPS = [
    "allauth",
    "allauth.account",
    "allauth.mfa",
    "allauth.socialaccount",
    "allauth.socialaccount.providers.github",
    "allauth.socialaccount.providers.openid_connect",
]
AUTH_USER_MODEL = "forum.User"
# Sessions name their backend, so moving it would sign everyone out.
AUTHENTICATION_BACKENDS = ["unstuck.signing_in.lookups.AuthenticationBackend"]
SESSION_ENGINE = "unstuck.signing_in.lookups"
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": "django.contrib.auth.password_validation.MinimumLengthValidator"},
    {"NAME": "django.contrib.auth.password_validation.CommonPasswordValidator"},
]
LOGIN_URL = "account_login"
LOGIN_REDIRECT_URL = "home"

ACCOUNT_ADAPTER = "unstuck.signing_in.adapters.AccountAdapter"
ACCOUNT_FORMS = {
    "signup": "unstuck.signing_in.signing_up.PasswordSignUpForm",
    "reset_password": "unstuck.signing_in.recovery.RequestResetForm",
    "reset_password_from_key": "unstuck.signing_in.recovery.ResetForm",
}
ACCOUNT_LOGIN_METHODS = {"username", "email"}
ACCOUNT_SIGNUP_FIELDS = ["username*", "email*", "password1*"]
ACCOUNT_SESSION_REMEMBER = True
ACCOUNT_EMAIL_SUBJECT_PREFIX = f"[{SITE_NAME}] "
ACCOUNT_EMAIL_VERIFICATION = "mandatory" if VERIFY_EMAIL else "none"
# A link would let in whoever signed up with a colleague's address, as soon as the colleague clicked it.
ACCOUNT_EMAIL_VERIFICATION_BY_CODE_ENABLED = VERIFY_EMAIL
ACCOUNT_EMAIL_VERIFICATION_SUPPORTS_RESEND = True
ACCOUNT_CHANGE_EMAIL = True  # an account has one address
ACCOUNT_REAUTHENTICATION_METHODS = ["password", "mfa"] if PASSWORDS else ["mfa"]
ACCOUNT_REAUTHENTICATION_TIMEOUT = 10 * 60
# allauth's other limits stay as they are. It cannot say when one ends, so longer ones are the forum's own.
ACCOUNT_RATE_LIMITS = {"login_failed": "20/m/ip,5/5m/key"} if RATE_LIMITS else False

SOCIALACCOUNT_ADAPTER = "unstuck.signing_in.adapters.ProviderAdapter"
SOCIALACCOUNT_FORMS = {"signup": "unstuck.signing_in.signing_up.ProviderSignUpForm"}
SOCIALACCOUNT_AUTO_SIGNUP = False  # the form is where the rules for joining are applied
SOCIALACCOUNT_EMAIL_AUTHENTICATION_AUTO_CONNECT = True

MFA_ADAPTER = "unstuck.signing_in.adapters.SecondFactorAdapter"
MFA_FORMS = {
    "authenticate": "unstuck.signing_in.second_factor.CodeForm",
    "reauthenticate": "unstuck.signing_in.second_factor.CodeAgainForm",
}
MFA_ALLOW_UNVERIFIED_EMAIL = True  # most forums verify none
MFA_TOTP_ISSUER = SITE_NAME
MFA_TOTP_TOLERANCE = 1  # periods of 30 seconds, for a clock that is a little off
