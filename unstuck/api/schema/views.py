from drf_spectacular.utils import extend_schema
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from unstuck.api.base import Routes
from unstuck.api.schema.document import read_schema


class Schema(APIView):
    @extend_schema(exclude=True)
    def get(self, request: Request) -> Response:
        return Response(read_schema())


routes: Routes = {"schema/": Schema}
