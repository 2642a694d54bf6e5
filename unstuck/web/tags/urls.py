from django.urls import path, re_path

from unstuck.web import lists

urlpatterns = [
    path("tags/", lists.tags, name="tags"),
    re_path(r"^tags/(?P<tag_name>[\w+#.-]+)/$", lists.questions, name="tag"),
]
