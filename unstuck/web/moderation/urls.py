from django.urls import include, path

from forum.actions import closing
from unstuck.web.moderation import flags, log, members, posts

thread_patterns = [
    path("close/", posts.change_thread, {"action": closing.close_thread}, name="close_thread"),
    path("reopen/", posts.change_thread, {"action": closing.reopen_thread}, name="reopen_thread"),
    path("lock/", posts.change_thread, {"action": closing.lock_thread}, name="lock_thread"),
    path("unlock/", posts.change_thread, {"action": closing.unlock_thread}, name="unlock_thread"),
]
post_patterns = [
    path("flag/", flags.flag, name="flag"),
    path("hide/", posts.hide, name="hide"),
    path("unhide/", posts.unhide, name="unhide"),
    path("accept/for-asker/", posts.accept_for_asker, name="accept_for_asker"),
    path("purge/", posts.purge, name="purge"),
    path("history/purge/", posts.purge_revisions, name="purge_history"),
]
member_patterns = [
    path("", members.member, name="member"),
    path("suspend/", members.suspend, name="suspend"),
    path("reinstate/", members.reinstate, name="reinstate"),
    path("role/", members.role, name="change_role"),
    path("spam/", members.spam, name="remove_spam"),
    path("spam/undo/", members.undo_spam, name="restore_spam"),
]
urlpatterns = [
    path("questions/<int:question_id>/-/", include(thread_patterns)),
    path("posts/<int:post_id>/", include(post_patterns)),
    path("moderation/flags/", flags.queue, name="flag_queue"),
    path("moderation/flags/<int:post_id>/", flags.review, name="review_flags"),
    path("moderation/members/", members.members, name="members"),
    path("moderation/members/<str:username>/", include(member_patterns)),
    path("moderation/log/", log.log, name="audit_log"),
    path("moderation/log/<int:event_id>/undo/", log.undo, name="undo_event"),
]
