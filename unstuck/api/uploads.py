from typing import Any

from drf_spectacular.utils import extend_schema
from rest_framework import serializers, status
from rest_framework.parsers import MultiPartParser
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from forum.actions.uploading import add_upload, remove_upload
from forum.uploads import access_upload
from unstuck.api.base import ActionInput, Routes, actor_of, reason_to_delete, validated
from unstuck.api.fields import Link


class UploadInput(serializers.Serializer[Any]):
    image = serializers.FileField(help_text="PNG, JPEG, WebP or GIF.")


class UploadOutput(serializers.Serializer[Any]):
    name = serializers.CharField()
    url = Link(source="*")
    markdown = serializers.CharField(help_text="Put this in a post's body to show the image.")
    width = serializers.IntegerField()
    height = serializers.IntegerField()
    size = serializers.IntegerField(help_text="In bytes.")


class Uploads(APIView):
    parser_classes = [MultiPartParser]

    @extend_schema(request=UploadInput, responses={201: UploadOutput}, summary="Add an image")
    def post(self, request: Request) -> Response:
        image = validated(UploadInput(data=request.data))["image"]
        upload = add_upload(uploader=actor_of(request), content=image.read())
        return Response(UploadOutput(upload, context={"request": request}).data, status.HTTP_201_CREATED)


class UploadDetail(APIView):
    @extend_schema(summary="Erase an image for good", parameters=[ActionInput], responses={204: None})
    def delete(self, request: Request, upload_name: str) -> Response:
        upload = access_upload(request.user, upload_name)
        remove_upload(actor=actor_of(request), upload=upload, reason=reason_to_delete(request))
        return Response(status=status.HTTP_204_NO_CONTENT)


routes: Routes = {"uploads/": Uploads, "uploads/<str:upload_name>/": UploadDetail}
