from importlib import import_module

from django.urls import path

MODULES = (
    *("threads", "posts", "triage", "diagnosis", "search", "tags", "uploads", "me", "inbox", "changes"),
    *("merging", "duplicates", "teaching", "moderation", "dashboard", "webhooks"),
)

# With or without the last slash: clients turn a redirected POST into a GET.
urlpatterns = [
    path(form, view.as_view())
    for name in MODULES
    for route, view in import_module(f"unstuck.api.{name}").routes.items()
    for form in (route, route[:-1])
]
