from django.urls import include, path

from unstuck.web.tokens import bots, views

patterns = [
    path("", views.tokens, name="tokens"),
    path("<int:token_id>/revoke/", views.revoke, name="revoke_token"),
    path("bots/", bots.all_bots, name="all_bots"),
    path("bots/-/new/", bots.new_bot, name="new_bot"),
    path("bots/<str:username>/", bots.bot, name="bot"),
    path("bots/<str:username>/profile/", bots.edit_bot, name="edit_bot"),
    path("bots/<str:username>/delete/", bots.delete_bot, name="delete_bot"),
]
urlpatterns = [path("accounts/tokens/", include(patterns))]
