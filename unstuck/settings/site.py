"""Where the site is, and what guards it."""

from urllib.parse import urlsplit

from unstuck import server
from unstuck.home import SetupError
from unstuck.settings.sources import env, home

DEBUG = env.bool("UNSTUCK_DEBUG", False)
SECRET_KEY = env.str("UNSTUCK_SECRET_KEY", "") or home.secret_key()
SITE_NAME = env.str("UNSTUCK_NAME", "Unstuck")
SITE_URL = home.address()

site = urlsplit(SITE_URL)
if site.scheme not in ("http", "https") or not site.hostname or site.path:
    raise SetupError(f"UNSTUCK_URL must look like https://forum.example.org, not {SITE_URL!r}.")
host = f"[{site.hostname}]" if ":" in site.hostname else site.hostname
ALLOWED_HOSTS = [host, "localhost", "127.0.0.1", "[::1]", *env.list("UNSTUCK_ALLOWED_HOSTS", default=[])]
CSRF_TRUSTED_ORIGINS = [SITE_URL]
CSRF_FAILURE_VIEW = "unstuck.web.errors.csrf_failure"
SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = site.scheme == "https"
if site.scheme == "https":
    SECURE_PROXY_SSL_HEADER = ("HTTP_X_FORWARDED_PROTO", "https")
PROXIES = ALLAUTH_TRUSTED_PROXY_COUNT = server.count("UNSTUCK_PROXIES", 0)  # that add to X-Forwarded-For
WAITERS = server.waiters()
RATE_LIMITS = env.str("UNSTUCK_RATE_LIMITS", "on") != "off"
# Networks and host names that webhooks may reach although they are not public.
WEBHOOK_ALLOW = env.str("UNSTUCK_WEBHOOK_ALLOW", "").replace(",", " ").split()

# The longest post, at 12 bytes for its widest characters, or a notebook with its plots.
DATA_UPLOAD_MAX_MEMORY_SIZE = FILE_UPLOAD_MAX_MEMORY_SIZE = 16 * 1024 * 1024
# A dropped file may hold secrets, so it never reaches the disk.
FILE_UPLOAD_HANDLERS = ["django.core.files.uploadhandler.MemoryFileUploadHandler"]
