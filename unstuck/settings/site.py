"""Where the site is, and what guards it."""

import os
import re
from urllib.parse import SplitResult

from unstuck import counts
from unstuck.home import SetupError
from unstuck.settings.sources import home, names, split_url, switch
from unstuck.webhooks.destinations import Allowed

labels = r"[a-z0-9-]+(?:\.[a-z0-9-]+)*"  # forum.example.org, 192.0.2.1
any_host = rf"{labels}\.?|\[[0-9a-f:.]+\]"  # or [2001:db8::1]


def read_site(url: str) -> SplitResult:
    parts = split_url(url, schemes=("http", "https"))
    if parts is None or not re.fullmatch(f"(?:{any_host})(?::[0-9]+)?", parts.netloc.lower()):
        raise SetupError(f"UNSTUCK_URL must look like https://forum.example.org, not {url!r}.")
    return parts


def read_hosts(variable: str, pattern: str) -> list[str]:
    hosts = [name.lower() for name in names(variable)]
    for name in hosts:
        if not re.fullmatch(pattern, name):
            raise SetupError(
                f"{variable} takes host names such as a.example.org, with no scheme or port, not {name!r}."
            )
    return hosts


DEBUG = switch("UNSTUCK_DEBUG", default=False)
SECRET_KEY = os.environ.get("UNSTUCK_SECRET_KEY", "").strip() or home.secret_key()
if not SECRET_KEY.isprintable():
    raise SetupError("UNSTUCK_SECRET_KEY must be one line: from a home's secret-key, take the first.")
# Not Django's SECRET_KEY_FALLBACKS: these only decrypt, so a key that has leaked signs nothing any more.
other_keys = {os.environ.get("UNSTUCK_OLD_SECRET_KEY", "").strip(), *home.stored_keys()}
OLD_SECRET_KEYS = sorted(other_keys - {"", SECRET_KEY})
SITE_NAME = os.environ.get("UNSTUCK_NAME", "").strip() or "Unstuck"
if not SITE_NAME.isprintable():
    raise SetupError(f"UNSTUCK_NAME must be one line of text, not {SITE_NAME!r}.")

site = read_site(home.address())
SITE_URL = site.geturl()
host = re.sub(":[0-9]+$", "", site.netloc)
ALLOWED_HOSTS = [
    host,
    "localhost",
    "127.0.0.1",
    "[::1]",
    *read_hosts("UNSTUCK_ALLOWED_HOSTS", rf"\*|\.?(?:{any_host})"),
]
CSRF_TRUSTED_ORIGINS = [SITE_URL]
CSRF_FAILURE_VIEW = "unstuck.web.errors.csrf_failure"
if site.scheme == "https":
    SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = SECURE_SSL_REDIRECT = SECURE_HSTS_INCLUDE_SUBDOMAINS = True
    SECURE_SSL_HOST = site.netloc
    SECURE_PROXY_SSL_HEADER = ("HTTP_X_FORWARDED_PROTO", "https")
    SECURE_HSTS_SECONDS = 365 * 24 * 3600
    # HSTS `preload` lets anyone have the domain built into browsers, for years. That is its owner's choice.
    SILENCED_SYSTEM_CHECKS = ["security.W021"]

PROXIES = counts.count("UNSTUCK_PROXIES", 0)  # that add to X-Forwarded-For
WAITERS = counts.waiters()
RATE_LIMITS = switch("UNSTUCK_RATE_LIMITS", default=True)
IMAGE_HOSTS = read_hosts("UNSTUCK_IMAGE_HOSTS", rf"\*|(?:\*\.)?{labels}")
# Networks and host names that webhooks may reach although they are not public.
WEBHOOK_ALLOW = names("UNSTUCK_WEBHOOK_ALLOW")
try:
    Allowed(WEBHOOK_ALLOW)
except ValueError as error:
    raise SetupError(f"In UNSTUCK_WEBHOOK_ALLOW, {error}.") from None

# The longest post, at 12 bytes for its widest characters, or a notebook with its plots.
DATA_UPLOAD_MAX_MEMORY_SIZE = FILE_UPLOAD_MAX_MEMORY_SIZE = 16 * 1024 * 1024
# A dropped file may hold secrets, so it never reaches the disk.
FILE_UPLOAD_HANDLERS = ["unstuck.middleware.ReadFilesInMemory"]
