from django.urls import path

from unstuck.api import (
    dashboard,
    duplicates,
    inbox,
    merging,
    moderation,
    search,
    tags,
    teaching,
    threads,
    triage,
    uploads,
)

MODULES = [
    dashboard,
    duplicates,
    inbox,
    merging,
    moderation,
    search,
    tags,
    teaching,
    threads,
    triage,
    uploads,
]

# With or without the last slash: clients turn a redirected POST into a GET.
urlpatterns = [
    path(form, view.as_view())
    for module in MODULES
    for route, view in module.routes.items()
    for form in (route, route[:-1])
]
