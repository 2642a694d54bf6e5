"""What the API's own address answers."""

from typing import Any

from django.conf import settings
from django.urls import reverse
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from unstuck.api.base import Routes

STARTING_POINTS = ("schema", "triage", "search", "questions", "tags", "causes", "changes", "me")


class IndexOutput(serializers.Serializer[Any]):
    name = serializers.CharField(help_text="The forum's.")
    reference = serializers.URLField(help_text="Every route and field, for a person to read.")
    routes = serializers.DictField(child=serializers.URLField(), help_text="Where to start, by name.")


class Index(APIView):
    @extend_schema(summary="Find the schema and the main routes", responses=IndexOutput)
    def get(self, request: Request) -> Response:
        index = {
            "name": settings.SITE_NAME,
            "reference": request.build_absolute_uri(reverse("api_reference")),
            "routes": {name: request.build_absolute_uri(f"{name}/") for name in STARTING_POINTS},
        }
        return Response(IndexOutput(index).data)


routes: Routes = {"": Index}
