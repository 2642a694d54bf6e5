from django.urls import include, path, re_path

from triage.duplicates.actions import DECISIONS
from unstuck.web.duplicates import decided, deciding, groups, queue, threads

moderation_patterns = [
    path("", queue.queue, name="duplicate_queue"),
    path("<int:duplicate_id>/into/<int:target_id>/", queue.pair, name="duplicate_pair"),
    path("groups/", groups.groups, name="duplicate_groups"),
    path("groups/<slug:fingerprint>/", groups.group, name="duplicate_group"),
    path("merged/", decided.merges, name="recent_merges"),
    path("rejected/", decided.rejections, name="rejected_pairs"),
    re_path(rf"^(?P<decision>{'|'.join(DECISIONS)})/$", deciding.decide, name="decide_duplicates"),
]
urlpatterns = [
    path("moderation/duplicates/", include(moderation_patterns)),
    path("questions/<int:question_id>/-/suggest-duplicate/", threads.suggest, name="suggest_duplicate"),
    path("questions/<int:question_id>/-/merge/", threads.merge, name="merge"),
    path("questions/<int:question_id>/-/unmerge/", threads.unmerge, name="unmerge"),
]
