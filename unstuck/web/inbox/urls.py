from django.urls import path, re_path

from unstuck.web.inbox import following, notifications, preferences

urlpatterns = [
    path("inbox/", notifications.inbox, name="inbox"),
    path("inbox/read/", notifications.read, name="mark_read"),
    path("inbox/following/", following.following, name="following"),
    path("questions/<int:question_id>/-/follow/", following.follow_thread, name="follow_thread"),
    re_path(r"^tags/(?P<tag_name>[\w+#.-]+)/-/follow/$", following.follow_tag, name="follow_tag"),
    path("accounts/notifications/", preferences.choose, name="notification_settings"),
    path("unsubscribe/<str:key>/", preferences.unsubscribe, name="unsubscribe"),
]
