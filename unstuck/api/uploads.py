from django.conf import settings
from drf_spectacular.utils import extend_schema
from rest_framework import serializers, status
from rest_framework.parsers import MultiPartParser
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from forum.actions.uploading import add_upload, remove_upload
from forum.models import Upload
from forum.uploads import access_upload
from unstuck.api.base import Routes, actor_of, validated
from unstuck.api.serializers import ActionInput


class NewUploadSerializer(serializers.Serializer[None]):
    image = serializers.FileField(help_text="PNG, JPEG, WebP or GIF")


class UploadSerializer(serializers.ModelSerializer[Upload]):
    url = serializers.SerializerMethodField()
    markdown = serializers.CharField(help_text="Put this in a post's body to show the image.")

    class Meta:
        model = Upload
        fields = ["name", "url", "markdown", "width", "height", "size"]

    def get_url(self, upload: Upload) -> str:
        return f"{settings.SITE_URL}{upload.get_absolute_url()}"


class Uploads(APIView):
    parser_classes = [MultiPartParser]

    @extend_schema(request=NewUploadSerializer, responses={201: UploadSerializer}, summary="Add an image")
    def post(self, request: Request) -> Response:
        image = validated(NewUploadSerializer(data=request.data))["image"]
        upload = add_upload(uploader=actor_of(request), content=image.read())
        return Response(UploadSerializer(upload).data, status.HTTP_201_CREATED)


class UploadRemoval(APIView):
    @extend_schema(request=ActionInput, responses={204: None}, summary="Erase an image for good")
    def post(self, request: Request, name: str) -> Response:
        fields = validated(ActionInput(data=request.data))
        remove_upload(actor=actor_of(request), upload=access_upload(request.user, name), **fields)
        return Response(status=status.HTTP_204_NO_CONTENT)


routes: Routes = {"uploads/": Uploads, "uploads/<str:name>/remove/": UploadRemoval}
