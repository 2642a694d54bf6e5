"""Pure checks: nothing here opens a socket or looks up a name."""

from ipaddress import ip_address

import pytest
from django.core.exceptions import ValidationError

from unstuck.webhooks.destinations import Allowed, Destination, is_public, read_url

PRIVATE_V4 = """
    0.0.0.0 0.1.2.3 10.0.0.1 100.64.0.1 100.100.100.200 127.0.0.1 127.255.0.3 168.63.129.16 169.254.169.254
    172.16.0.1 172.31.255.255 192.0.0.192 192.0.2.1 192.88.99.1 192.168.1.1 198.18.0.1 198.51.100.1
    203.0.113.1 224.0.0.1 239.1.1.1 240.0.0.1 255.255.255.255
"""
PRIVATE_V6 = """
    :: ::1 ::127.0.0.1 ::ffff:0:127.0.0.1 64:ff9b:1::1 100::1 2001::1 2001:db8::1 3fff::1 5f00::1 fc00::1
    fd00:ec2::254 fe80::1 fe80::1%eth0 fec0::1 ff02::1 ff0e::1
"""


def disguises(v4):
    number = ip_address(v4).packed.hex()
    return [v4, f"::ffff:{v4}", f"64:ff9b::{v4}", f"2002:{number[:4]}:{number[4:]}::1"]


def test_no_private_address_is_public_in_any_disguise():
    addresses = [*PRIVATE_V6.split(), *(each for v4 in PRIVATE_V4.split() for each in disguises(v4))]

    assert [each for each in addresses if is_public(ip_address(each))] == []


def test_public_addresses_are():
    addresses = [*disguises("93.184.215.14"), "172.32.0.1", "100.128.0.1", "2606:2800:21f::1"]

    assert [each for each in addresses if not is_public(ip_address(each))] == []


@pytest.mark.parametrize(
    ("host", "address", "admitted"),
    [
        ("anything.test", "10.1.2.3", True),
        ("anything.test", "::ffff:10.1.2.3", True),
        ("anything.test", "10.2.0.1", False),
        ("anything.test", "::1", True),
        ("chat.lab.test", "192.168.0.5", True),
        ("chat.lab.test.", "192.168.0.5", True),
        ("other.chat.lab.test", "192.168.0.5", False),
        ("10.1.0.1.elsewhere.test", "192.168.0.5", False),
    ],
)
def test_an_admin_allows_just_the_networks_and_hosts_listed(host, address, admitted):
    assert Allowed(["10.1.0.0/16", "::1", "Chat.Lab.test"]).admits(host, ip_address(address)) == admitted


@pytest.mark.parametrize(
    ("url", "expected"),
    [
        ("https://Chat.test", Destination("chat.test", 443, "/", True)),
        (
            "http://ci_bot:8100/a%2Fb?key=1&x=é#end",
            Destination("ci_bot", 8100, "/a%2Fb?key=1&x=%C3%A9", False),
        ),
        ("https://bücher.test/ü", Destination("xn--bcher-kva.test", 443, "/%C3%BC", True)),
        ("http://[::1]:81/", Destination("::1", 81, "/", False)),
    ],
)
def test_an_address_is_read_as_it_will_be_sent(url, expected):
    assert read_url(url) == expected


@pytest.mark.parametrize(
    "url",
    [
        *("", "chat.test/hook", "ftp://chat.test/", "file:///tmp/x", "https:///hook", "https://[::1/"),
        *(
            "https://chat.test:0/",
            "https://chat.test:99999/",
            "https://a..test/",
            f"https://{'a' * 70}.test/",
        ),
        *("https://user:pass@chat.test/", "https://chat.test\\.a.test/", "https://chat.test/a b"),
        *("https://chat.test/\r\nX: y", " https://chat.test/"),
    ],
)
def test_a_bad_address_is_refused_without_being_quoted(url):
    with pytest.raises(ValidationError) as refusal:
        read_url(url)

    assert "chat" not in refusal.value.message
