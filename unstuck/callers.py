"""Whom a request counts against, in every rate limit."""

from ipaddress import IPv6Address, ip_address, ip_network

from django.conf import settings
from django.http import HttpRequest
from django.utils.crypto import salted_hmac

from forum.models import User


def caller_of(request: HttpRequest) -> str:
    """A member, with all their tokens and bots, or else a hash of the address."""
    if isinstance(request.user, User):
        return f"member {request.user.principal_id}"
    return f"address {disguised(address_of(request))}"


def disguised(address: str) -> str:
    """The counts are stored, and should not say who came."""
    return salted_hmac("caller", address, algorithm="sha256").hexdigest()[:32]


def address_of(request: HttpRequest) -> str:
    """Each proxy adds the address that called it, so any further left is the caller's own claim."""
    hops = [*request.headers.get("X-Forwarded-For", "").split(","), request.META.get("REMOTE_ADDR", "")]
    hop = hops[-1 - settings.PROXIES] if len(hops) > settings.PROXIES else hops[-1]
    try:
        address = ip_address(_without_port(hop.strip()))
    except ValueError:
        return str(hops[-1])
    if isinstance(address, IPv6Address):  # one machine has a whole /64 to choose from
        return str(address.ipv4_mapped or ip_network((int(address), 64), strict=False).network_address)
    return str(address)


def _without_port(hop: str) -> str:
    """Some proxies write 192.0.2.1:4711 or [2001:db8::1]:4711."""
    if hop.startswith("["):
        return hop[1:].partition("]")[0]
    return hop.partition(":")[0] if hop.count(":") == 1 else hop
