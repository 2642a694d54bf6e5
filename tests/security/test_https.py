"""A real forum behind a proxy that speaks TLS."""

import http.client
import re
import socket
import ssl
import subprocess
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
import requests

from tests import texts
from tests.forums import Forum, eventually

pytestmark = pytest.mark.slow


class Relay(BaseHTTPRequestHandler):
    def relay(self):
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        upstream = http.client.HTTPConnection("127.0.0.1", self.server.forum.port)
        upstream.request(self.command, self.path, body, {**self.headers, **self.server.added})
        reply = upstream.getresponse()
        self.send_response_only(reply.status)
        for name, value in reply.getheaders():
            if name.lower() not in ("connection", "transfer-encoding"):
                self.send_header(name, value)
        self.end_headers()
        self.wfile.write(reply.read())
        upstream.close()

    do_GET = do_POST = relay  # noqa: N815


@pytest.fixture(scope="module")
def proxy(installed_programs, tmp_path_factory):
    folder = tmp_path_factory.mktemp("tls")
    key, certificate = folder / "key.pem", folder / "certificate.pem"
    options = "-x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=forum"
    options += " -addext subjectAltName=IP:127.0.0.1"
    subprocess.run(["openssl", "req", *options.split(), "-keyout", key, "-out", certificate], check=True)
    tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    tls.load_cert_chain(certificate, key)
    with ThreadingHTTPServer(("127.0.0.1", 0), Relay) as proxy:
        proxy.socket = tls.wrap_socket(proxy.socket, server_side=True)
        proxy.url, proxy.certificate = f"https://127.0.0.1:{proxy.server_address[1]}", str(certificate)
        environment = {"UNSTUCK_PROXIES": "1", "UNSTUCK_MODEL": "off", "UNSTUCK_WEB_PROCESSES": "1"}
        with Forum(UNSTUCK_URL=proxy.url, **environment) as proxy.forum:
            proxy.forum.start()
            threading.Thread(target=proxy.serve_forever, daemon=True).start()
            yield proxy
            proxy.shutdown()


@pytest.fixture
def browser(proxy):
    proxy.added = {"X-Forwarded-Proto": "https", "X-Forwarded-For": "192.0.2.1"}
    with requests.Session() as session:
        session.trust_env, session.verify = False, proxy.certificate
        yield session


def test_djangos_deployment_checks_find_nothing(proxy):
    checked = proxy.forum.run("check", "--deploy", "--fail-level", "WARNING")

    assert (checked.returncode, checked.stderr) == (0, "")
    assert "no issues (1 silenced)" in checked.stdout  # HSTS preload: see unstuck/settings/site.py


def test_a_member_signs_up_over_https_and_gets_only_secure_cookies(proxy, browser):
    address = f"{proxy.url}/accounts/signup/"
    [token] = set(re.findall(r'csrfmiddlewaretoken" value="(\w+)', browser.get(address).text))
    fields = {"username": "ada", "email": "ada@example.org", "password1": texts.PASSWORD}

    page = browser.post(address, fields | {"csrfmiddlewaretoken": token}, headers={"Origin": proxy.url})

    assert (page.url, "/users/ada/" in page.text) == (f"{proxy.url}/", True)
    assert page.headers["Strict-Transport-Security"] == "max-age=31536000; includeSubDomains"
    assert {cookie.name: cookie.secure for cookie in browser.cookies} == {
        "csrftoken": True,
        "sessionid": True,
    }
    assert browser.get(f"{proxy.url}/api/v1/").json()["reference"] == f"{proxy.url}/api/"


def test_plain_http_leads_to_the_public_address_but_for_the_probes(proxy, browser):
    page = browser.get(f"{proxy.forum.url}/questions/?sort=new")
    probes = [
        browser.get(f"{proxy.forum.url}/{name}", allow_redirects=False) for name in ("healthz", "readyz")
    ]

    assert (page.status_code, page.url) == (200, f"{proxy.url}/questions/?sort=new")
    assert [probe.status_code for probe in probes] == [200, 200]


@pytest.mark.parametrize("added", [{}, {"X-Forwarded-For": "192.0.2.1"}, {"X-Forwarded-Proto": "http"}])
def test_a_proxy_that_hides_https_gets_an_explanation_and_no_loop(proxy, browser, added):
    proxy.added = added

    page = browser.get(f"{proxy.url}/questions/")

    assert (page.status_code, "X-Forwarded-Proto: https" in page.text) == (400, True)


def test_a_caller_cannot_move_the_forum_under_another_path(proxy, browser):
    page = browser.get(f"{proxy.url}/api/questions/", headers={"SCRIPT_NAME": "/api"})

    assert page.status_code == 404


def test_a_request_that_stops_halfway_is_dropped_and_logged(proxy):
    with socket.create_connection(("127.0.0.1", proxy.forum.port), timeout=120) as stalled:
        stalled.sendall(b"GET / HTTP/1.1\r\nHost: ")

        assert stalled.recv(1) == b""
    assert eventually(lambda: "Socket error" in proxy.forum.output)
