from django.urls import include, path

from unstuck.web.webhooks import views
from unstuck.webhooks import actions

webhook_patterns = [
    path("", views.webhook, name="webhook"),
    path("edit/", views.edit, name="edit_webhook"),
    path("pause/", views.press, {"action": actions.pause_webhook}, name="pause_webhook"),
    path("resume/", views.press, {"action": actions.resume_webhook}, name="resume_webhook"),
    path("ping/", views.press, {"action": actions.ping_webhook}, name="ping_webhook"),
    path("rotate/", views.rotate, name="rotate_secret"),
    path("delete/", views.delete, name="delete_webhook"),
]
urlpatterns = [
    path("moderation/webhooks/", views.webhooks, name="webhooks"),
    path("moderation/webhooks/add/", views.add, name="add_webhook"),
    path("moderation/webhooks/<int:webhook_id>/", include(webhook_patterns)),
    path("moderation/webhooks/deliveries/<int:delivery_id>/resend/", views.resend, name="resend_delivery"),
]
