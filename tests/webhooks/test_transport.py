"""Sockets open only to this test's own listeners, on loopback."""

import socket
import ssl
import subprocess
import threading

import pytest

from tests.webhooks.receivers import PATH, Receiver, drip, flood, hang, says
from unstuck.webhooks import transport
from unstuck.webhooks.destinations import read_url
from unstuck.webhooks.transport import NoStatus


def post(url):
    return transport.post(read_url(url), b"{}", {})


def entry(address, port):
    return (socket.AF_INET, socket.SOCK_STREAM, 6, "", (address, port))


@pytest.mark.parametrize("host", ["127.0.0.1", "localhost", "127.1", "2130706433", "[::ffff:127.0.0.1]"])
def test_loopback_is_refused_before_a_socket_opens_however_it_is_spelt(receiver, settings, host):
    settings.WEBHOOK_ALLOW = []

    with pytest.raises(NoStatus, match=r"not a public address.*UNSTUCK_WEBHOOK_ALLOW"):
        post(f"http://{host}:{receiver.port}/")

    assert receiver.connections == 0


@pytest.mark.parametrize("allowed", ["localhost", "127.0.0.0/8"])
def test_an_allowed_host_or_network_is_reached(receiver, settings, allowed):
    settings.WEBHOOK_ALLOW = [allowed]

    assert post(f"http://localhost:{receiver.port}{PATH}?a=1") == 204
    assert receiver.received[0].path == f"{PATH}?a=1"
    assert receiver.received[0].headers["Host"] == f"localhost:{receiver.port}"


def test_a_name_is_resolved_once_and_only_its_admitted_addresses_are_tried(receiver, monkeypatch):
    with socket.create_server(("127.0.0.2", 0)) as forbidden, socket.socket() as dead:
        dead.bind(("127.0.0.1", 0))
        places = [forbidden.getsockname(), dead.getsockname(), receiver.server_address]
        answers = iter([[entry(*place) for place in places]])
        monkeypatch.setattr(socket, "getaddrinfo", lambda *arguments, **options: next(answers))

        assert post(f"http://chat.test:{receiver.port}/") == 204

        forbidden.setblocking(False)
        with pytest.raises(BlockingIOError):
            forbidden.accept()


def test_a_proxy_in_the_environment_is_not_used(receiver, monkeypatch):
    with Receiver() as proxy:
        for name in ("http_proxy", "HTTP_PROXY", "all_proxy"):
            monkeypatch.setenv(name, f"http://127.0.0.1:{proxy.port}")
        for name in ("no_proxy", "NO_PROXY"):
            monkeypatch.delenv(name, raising=False)

        assert post(receiver.url) == 204
        assert (receiver.connections, proxy.connections) == (1, 0)


@pytest.mark.parametrize("reply", [hang, drip])
def test_the_whole_exchange_has_one_time_limit(receiver, monkeypatch, reply):
    monkeypatch.setattr(transport, "SECONDS", 0.2)
    receiver.reply = reply  # which never ends

    with pytest.raises(NoStatus, match="No reply within"):
        post(receiver.url)


def test_the_limit_covers_the_look_up_and_the_handshake(receiver, monkeypatch):
    monkeypatch.setattr(transport, "SECONDS", 0.2)
    with socket.create_server(("127.0.0.1", 0)) as silent, pytest.raises(NoStatus, match="No reply within"):
        post(f"https://127.0.0.1:{silent.getsockname()[1]}/")

    over = threading.Event()
    monkeypatch.setattr(socket, "getaddrinfo", lambda *arguments, **options: over.wait(10))
    with pytest.raises(NoStatus, match="No reply within"):
        post("https://chat.test/")
    over.set()


@pytest.mark.parametrize(
    ("reply", "problem"),
    [(flood, "not HTTP"), (says(b"SSH-2.0\r\n"), "not HTTP"), (says(b""), "closed the connection")],
)
def test_a_reply_without_a_status_is_explained_and_not_read_for_ever(receiver, reply, problem):
    receiver.reply = reply

    with pytest.raises(NoStatus, match=problem):
        post(receiver.url)


def test_interim_replies_are_passed_over_and_the_body_is_not_waited_for(receiver):
    def reply(connection):
        connection.wfile.write(b"HTTP/1.1 103 Early Hints\r\nLink: </a>\r\n\r\n")
        connection.wfile.write(b"HTTP/1.1 200 OK\r\nContent-Length: 999999\r\n\r\n")
        hang(connection)

    receiver.reply = reply

    assert post(receiver.url) == 200


@pytest.fixture
def secure(tmp_path):
    """A receiver whose certificate names localhost, and that certificate's file."""
    key, certificate = tmp_path / "key.pem", tmp_path / "certificate.pem"
    options = "-x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=localhost"
    subprocess.run(["openssl", "req", *options.split(), "-keyout", key, "-out", certificate], check=True)
    tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    tls.load_cert_chain(certificate, key)
    with Receiver(tls=tls) as receiver:
        yield receiver, certificate
    transport.tls_context.cache_clear()


def test_https_needs_a_trusted_certificate_for_the_very_name(receiver, secure):
    secure, certificate = secure
    by_name = f"https://localhost:{secure.port}/"
    with pytest.raises(NoStatus, match=r"certificate was refused: self.signed"):
        post(by_name)

    transport.tls_context().load_verify_locations(certificate)

    assert post(by_name) == 204
    with pytest.raises(NoStatus, match="certificate was refused: IP address mismatch"):
        post(secure.url)
    assert len(secure.received) == 1
