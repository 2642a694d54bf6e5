from importlib import import_module

from django.urls import path

from unstuck.api.conventions import with_conventions

MODULES = (
    *("index", "threads", "posts", "triage", "diagnosis", "search", "tags", "uploads", "changes"),
    *("me", "inbox", "following"),
    *("merging", "duplicates", "causes", "teaching", "moderation", "dashboard", "webhooks", "schema.views"),
)
VIEWS = {
    route: with_conventions(route, view).as_view()
    for name in MODULES
    for route, view in import_module(f"unstuck.api.{name}").routes.items()
}

# With or without the last slash: clients turn a redirected POST into a GET.
urlpatterns = [
    path(form, view) for route, view in VIEWS.items() for form in dict.fromkeys((route, route[:-1]))
]
