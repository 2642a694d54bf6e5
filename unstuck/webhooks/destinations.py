"""Where a webhook may lead. Nothing here uses the network."""

import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from ipaddress import IPv4Address, IPv4Network, IPv6Address, IPv6Network, ip_address, ip_network
from urllib.parse import quote, urlsplit

from django.core.exceptions import ValidationError

Address = IPv4Address | IPv6Address
Network = IPv4Network | IPv6Network

LONGEST_URL = 2000
PORTS = {"http": 80, "https": 443}
HOST_NAME = re.compile(r"[a-z0-9_-]+(\.[a-z0-9_-]+)*\.?")  # chat.example.org, or a container's: ci_bot
GLOBAL_UNICAST = IPv6Network("2000::/3")
NAT64 = IPv6Network("64:ff9b::/96")
# Some releases of Python take these for global: protocol assignments, 6to4 relays, documentation,
# and the address at which an Azure machine reaches its host.
ALSO_PRIVATE = [ip_network(each) for each in ("192.0.0.0/24", "192.88.99.0/24", "3fff::/20", "168.63.129.16")]


@dataclass(frozen=True)
class Destination:
    host: str
    port: int
    path: str  # with the query
    is_secure: bool


def read_url(url: str) -> Destination:
    """Or says what is wrong, without quoting it."""
    try:
        parts = urlsplit(url)
        port, host = parts.port, (parts.hostname or "").encode("idna").decode()
    except ValueError:
        raise ValidationError("The host or port of this address is not valid.") from None
    if parts.scheme not in PORTS or not host:
        raise ValidationError("Give a whole address, starting with https:// or http://.")
    if " " in url or not url.isprintable():
        raise ValidationError("An address cannot hold spaces or line breaks.")
    if "@" in parts.netloc:
        raise ValidationError("Leave out the user name and password. Receivers check the signature instead.")
    if port == 0 or not (HOST_NAME.fullmatch(host) or _is_address(host)):
        raise ValidationError("The host or port of this address is not valid.")
    path = (parts.path or "/") + (f"?{parts.query}" if parts.query else "")
    return Destination(
        host, port or PORTS[parts.scheme], quote(path, safe="%/?:@!$&'*+,;=()[]"), parts.scheme == "https"
    )


def is_public(address: Address) -> bool:
    """An IPv6 address that stands for an IPv4 one is judged as that."""
    if isinstance(address, IPv6Address):
        if address in NAT64:
            return is_public(IPv4Address(address.packed[-4:]))
        if inner := address.ipv4_mapped or address.sixtofour:
            return is_public(inner)
        if address not in GLOBAL_UNICAST:
            return False
    return address.is_global and not address.is_multicast and all(address not in net for net in ALSO_PRIVATE)


class Allowed:
    """The networks and host names that an admin lets webhooks reach, though they are not public."""

    def __init__(self, entries: Sequence[str]) -> None:
        self.networks: list[Network] = []
        self.hosts: list[str] = []
        for entry in entries:
            with suppress(ValueError):
                self.networks.append(ip_network(entry))
                continue
            if not HOST_NAME.fullmatch(entry.lower()) or entry.replace(".", "").isdecimal():
                raise ValueError(f"“{entry}” is not a host name, an address or a network such as 10.1.0.0/16")
            self.hosts.append(entry.lower().removesuffix("."))

    def admits(self, host: str, address: Address) -> bool:
        """Whether a socket may open to `address`, which `host` resolved to."""
        if isinstance(address, IPv6Address):
            address = address.ipv4_mapped or address
        is_listed = host.removesuffix(".") in self.hosts or any(address in net for net in self.networks)
        return is_listed or is_public(address)


def _is_address(host: str) -> bool:
    try:
        ip_address(host)
    except ValueError:
        return False
    return True
