from django.urls import path, re_path

from forum.models.uploads import NAME
from unstuck.web.uploads import views

urlpatterns = [
    path("uploads/", views.own_images, name="uploads"),
    path("editor/image/", views.add_to_editor, name="add_image"),
    path("posts/<int:post_id>/images/", views.post_images, name="post_images"),
    re_path(rf"^uploads/(?P<name>{NAME})\Z", views.serve, name="upload"),
    re_path(rf"^uploads/(?P<name>{NAME})/remove/\Z", views.remove, name="remove_upload"),
]
