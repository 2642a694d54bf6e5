"""What holds on every route, whichever module its view is in: rate limits, idempotency and formats."""

from typing import Any

from rest_framework.exceptions import AuthenticationFailed, NotAcceptable
from rest_framework.renderers import BaseRenderer
from rest_framework.request import Request
from rest_framework.views import APIView

from forum.throttling import Rate, throttle
from unstuck.api.idempotency import idempotent
from unstuck.callers import caller_of

# For a member, whose tokens and bots count together, and for an address with no token.
ORDINARY = Rate("requests", 600), Rate("requests", 120)
COSTLY = Rate("costly requests", 120), Rate("costly requests", 30)
# The last part of each route that reads a paste, searches, encodes an image or counts the whole forum.
COSTLY_ROUTES = {"triage", "search", "preview", "uploads", "dashboard", "groups"}


class Conventions(APIView):
    rates = ORDINARY
    http_method_names = ["get", "head", "post", "patch", "delete"]  # the schema says what OPTIONS would

    def perform_content_negotiation(self, request: Request, force: bool = False) -> tuple[BaseRenderer, str]:
        """`?format=` overrules `Accept`, which many clients set for every request."""
        wanted = request.query_params.get("format")
        if not wanted or force:
            return super().perform_content_negotiation(request, force)
        renderers = {renderer.format: renderer for renderer in self.get_renderers()}
        if wanted not in renderers:
            raise NotAcceptable(f"This route's formats are: {', '.join(renderers)}.")
        return renderers[wanted], renderers[wanted].media_type

    def perform_authentication(self, request: Request) -> None:
        """Counts the request here, since DRF's own throttles never see one that is refused."""
        with_token, without = self.rates
        try:
            super().perform_authentication(request)
        except AuthenticationFailed:
            throttle(caller_of(request), without)
            raise
        throttle(caller_of(request), with_token if request.auth else without)


def with_conventions(route: str, view: type[APIView]) -> type[APIView]:
    members: dict[str, Any] = {"__module__": view.__module__, "__doc__": view.__doc__}
    if route.rstrip("/").rpartition("/")[2] in COSTLY_ROUTES:
        members["rates"] = COSTLY
    if hasattr(view, "post") and not getattr(view, "stores_nothing", False):
        members["post"] = idempotent(view.post)
    return type(view.__name__, (view, Conventions), members)
