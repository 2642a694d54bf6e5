from django.db import DatabaseError, InterfaceError, connection
from django.http import HttpRequest, HttpResponse

from unstuck.middleware import Handler


def answer_probes(get_response: Handler) -> Handler:
    """Comes first, since a probe's Host header is whatever its network calls this machine."""

    def middleware(request: HttpRequest) -> HttpResponse:
        if request.path not in ("/healthz", "/healthz/"):
            return get_response(request)
        try:
            with connection.cursor() as cursor:
                cursor.execute("SELECT 1")
        except (DatabaseError, InterfaceError):
            return HttpResponse("The database is out of reach.\n", status=503, content_type="text/plain")
        return HttpResponse("ok\n", content_type="text/plain")

    return middleware
