"""Outgoing mail."""

from unstuck.settings.site import site
from unstuck.settings.sources import env

DEFAULT_FROM_EMAIL = env.str("UNSTUCK_EMAIL_FROM", f"unstuck@{site.hostname}")
EMAIL_TIMEOUT = 10
if env.str("UNSTUCK_EMAIL_URL", ""):
    globals().update(env.email_url("UNSTUCK_EMAIL_URL"))
else:
    EMAIL_BACKEND = "unstuck.logs.LogMailBackend"
