from django.urls import path

from unstuck.web.dashboard import views

urlpatterns = [path("moderation/dashboard/", views.dashboard, name="dashboard")]
