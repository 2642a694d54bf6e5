"""An OIDC provider and a GitHub on loopback, and a visitor's way through each."""

import json
import re
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlencode, urlsplit

import pytest
import requests
from oidc_provider_mock import run_server_in_thread


class Provider:
    def sign_in(self, client, uid, email, *, verified=True, **fields):
        """Returns the forum's last page."""
        self.know(uid, email, verified=verified)
        return client.get(self.approve(self.leave(client, **fields), uid), follow=True)

    def leave(self, client, **fields):
        return client.post(f"/accounts/{self.name}/login/", fields)["Refresh"].partition("url=")[2]


class Oidc(Provider):
    name = "oidc"

    def __init__(self, url):
        self.url = url
        self.variables = {"OIDC_URL": url, "OIDC_CLIENT_ID": "forum", "OIDC_CLIENT_SECRET": "hush"}

    @classmethod
    @contextmanager
    def running(cls):
        with pytest.MonkeyPatch.context() as patch, run_server_in_thread() as server:
            patch.setenv("AUTHLIB_INSECURE_TRANSPORT", "1")
            yield cls(f"http://127.0.0.1:{server.server_port}")

    def know(self, uid, email, *, verified=True):
        claims = {"email": email, "email_verified": verified, "preferred_username": f"user{uid}"}
        requests.put(f"{self.url}/users/{uid}", json=claims, timeout=30).raise_for_status()

    def approve(self, url, uid):
        return requests.post(url, {"sub": uid}, allow_redirects=False, timeout=30).headers["Location"]


class GitHub(Provider, ThreadingHTTPServer):
    """The four routes of an Enterprise server that a sign-in uses. It approves whoever it last heard of."""

    name = "github"
    PATHS = {
        "authorize_url": "/login/oauth/authorize",
        "access_token_url": "/login/oauth/access_token",
        "profile_url": "/api/v3/user",
        "emails_url": "/api/v3/user/emails",
    }

    def __init__(self):
        super().__init__(("127.0.0.1", 0), GitHubHandler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.variables = {"GITHUB_URL": self.url, "GITHUB_CLIENT_ID": "app", "GITHUB_CLIENT_SECRET": "hush"}
        self.other_emails = []

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=[0.005], daemon=True).start()
        return self

    def __exit__(self, *exception):
        self.shutdown()
        self.server_close()

    def know(self, uid, email, *, verified=True):
        self.profile = {"id": uid, "login": f"user{uid}", "email": None}
        self.emails = [{"email": email, "primary": True, "verified": verified}, *self.other_emails]

    def approve(self, url, uid):
        return requests.get(url, allow_redirects=False, timeout=30).headers["Location"]


class GitHubHandler(BaseHTTPRequestHandler):
    def do_GET(self):
        address = urlsplit(self.path)
        if address.path == GitHub.PATHS["authorize_url"]:
            query = dict(parse_qsl(address.query))
            back = urlencode({"code": "the-code", "state": query["state"]})
            self.reply(302, {}, Location=f"{query['redirect_uri']}?{back}")
        elif not re.fullmatch("(token|Bearer) the-token", self.headers.get("Authorization", "")):
            self.reply(401, {})
        else:
            self.reply(200, self.server.emails if address.path.endswith("emails") else self.server.profile)

    def do_POST(self):
        sent = dict(parse_qsl(self.rfile.read(int(self.headers["Content-Length"])).decode()))
        is_right = (sent["code"], sent["client_secret"]) == ("the-code", "hush")
        self.reply(200, {"access_token": "the-token"} if is_right else {"error": "bad_verification_code"})

    def reply(self, status, content, **headers):
        self.send_response(status)
        for name, value in {"Content-Type": "application/json", **headers}.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(json.dumps(content).encode())

    def log_message(self, *arguments):
        pass
