from django.urls import path

from unstuck.web.ownership import views

urlpatterns = [
    path("accounts/data/", views.your_data, name="your_data"),
    path("accounts/data/download/", views.download, name="download_data"),
    path("accounts/data/delete/", views.delete, name="delete_account"),
]
