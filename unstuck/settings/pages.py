"""Templates and static files."""

from pathlib import Path

from unstuck.settings.sources import home

# A wheel carries templates/ and static/ inside the package; a checkout has them beside it.
package = Path(__file__).resolve().parents[1]
assets = package if (package / "templates").is_dir() else package.parent

TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "DIRS": [assets / "templates"],
        "APP_DIRS": True,
        "OPTIONS": {
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
            ],
            "builtins": ["unstuck.web.templatetags"],
        },
    }
]
FORM_RENDERER = "django.forms.renderers.TemplatesSetting"
MESSAGE_STORAGE = "django.contrib.messages.storage.session.SessionStorage"
STATIC_URL = "/static/"
STATIC_ROOT = home.static
STATICFILES_DIRS = [assets / "static"]
STORAGES = {
    "default": {"BACKEND": "unstuck.web.uploads.storage.UploadStorage"},
    "staticfiles": {"BACKEND": "unstuck.web.assets.AssetStorage"},
}
