from django.urls import include, path, re_path

from unstuck.web import lists
from unstuck.web.tags import directory, managing, retagging

NAME = r"(?P<tag_name>[\w+#.-]+)"

tag_patterns = [
    path("", managing.manage_tag, name="manage_tag"),
    path("describe/", managing.describe, name="describe_tag"),
    path("rename/", managing.rename, name="rename_tag"),
    path("synonyms/", managing.add_synonym, name="add_synonym"),
    path("merge/", managing.merge, name="merge_tags"),
    path("separate/", managing.separate, name="separate_synonym"),
]
urlpatterns = [
    path("tags/", directory.tags, name="tags"),
    # "-" is never a tag.
    path("tags/-/complete/", retagging.complete, name="complete_tag"),
    re_path(rf"^tags/{NAME}/$", lists.questions, name="tag"),
    path("questions/<int:question_id>/-/tags/", retagging.retag, name="retag"),
    path("moderation/tags/", directory.manage_tags, name="manage_tags"),
    path("moderation/tags/-/retag/", retagging.bulk_retag, name="bulk_retag"),
    re_path(rf"^moderation/tags/{NAME}/", include(tag_patterns)),
]
