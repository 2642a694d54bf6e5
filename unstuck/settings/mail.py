"""Outgoing mail."""

import os
from email.utils import getaddresses
from urllib.parse import unquote

from unstuck.home import SetupError
from unstuck.settings.site import site
from unstuck.settings.sources import split_url

usual_ports = {"smtp": 25, "smtp+tls": 587, "smtp+ssl": 465}

DEFAULT_FROM_EMAIL = os.environ.get("UNSTUCK_EMAIL_FROM") or f"unstuck@{site.hostname}"
senders = [address for _, address in getaddresses([DEFAULT_FROM_EMAIL])]
if os.environ.get("UNSTUCK_EMAIL_FROM") and not (
    DEFAULT_FROM_EMAIL.isprintable() and len(senders) == 1 and "@" in senders[0].strip("@")
):
    raise SetupError(
        f"UNSTUCK_EMAIL_FROM must look like Forum <forum@example.org>, not {DEFAULT_FROM_EMAIL!r}."
    )

EMAIL_TIMEOUT = 10
if named_server := os.environ.get("UNSTUCK_EMAIL_URL"):
    mail_server = split_url(named_server, schemes=usual_ports)
    if mail_server is None:  # not quoted, as it holds a password
        raise SetupError(
            "UNSTUCK_EMAIL_URL must look like smtp+tls://USER:PASSWORD@HOST:587, or start with smtp:// or "
            "smtp+ssl://. In the password, write / as %2F, # as %23 and ? as %3F."
        )
    EMAIL_HOST, EMAIL_PORT = mail_server.hostname, mail_server.port or usual_ports[mail_server.scheme]
    EMAIL_HOST_USER = unquote(mail_server.username or "")
    EMAIL_HOST_PASSWORD = unquote(mail_server.password or "")
    EMAIL_USE_TLS, EMAIL_USE_SSL = mail_server.scheme == "smtp+tls", mail_server.scheme == "smtp+ssl"
else:
    EMAIL_BACKEND = "unstuck.logs.LogMailBackend"
