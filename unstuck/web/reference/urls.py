from django.urls import path

from unstuck.web.reference import views

urlpatterns = [
    path("api/", views.overview, name="api_reference"),
    path("api/reference/<slug:slug>/", views.group, name="api_group"),
]
