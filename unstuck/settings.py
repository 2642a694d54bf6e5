"""Django's settings. Operators change them through the variables in docs/running.md."""

from pathlib import Path
from urllib.parse import quote, urlsplit

import django_stubs_ext
import environ
from psycopg import ProgrammingError
from psycopg.conninfo import conninfo_to_dict

from unstuck import server
from unstuck.home import Home, SetupError
from unstuck.stack import postgres

django_stubs_ext.monkeypatch()  # lets Django's classes take type arguments

env = environ.Env()
home = Home.locate()
home.create()

# A wheel carries templates/ and static/ inside the package; a checkout has them beside it.
package = Path(__file__).resolve().parent
assets = package if (package / "templates").is_dir() else package.parent

DEBUG = env.bool("UNSTUCK_DEBUG", False)
SECRET_KEY = env.str("UNSTUCK_SECRET_KEY", "") or home.secret_key()
SITE_NAME = env.str("UNSTUCK_NAME", "Unstuck")
SITE_URL = home.address()

site = urlsplit(SITE_URL)
if site.scheme not in ("http", "https") or not site.hostname or site.path:
    raise SetupError(f"UNSTUCK_URL must look like https://forum.example.org, not {SITE_URL!r}.")
host = f"[{site.hostname}]" if ":" in site.hostname else site.hostname
ALLOWED_HOSTS = [host, "localhost", "127.0.0.1", "[::1]", *env.list("UNSTUCK_ALLOWED_HOSTS", default=[])]
CSRF_TRUSTED_ORIGINS = [SITE_URL]
CSRF_FAILURE_VIEW = "unstuck.web.errors.csrf_failure"
SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = site.scheme == "https"
if site.scheme == "https":
    SECURE_PROXY_SSL_HEADER = ("HTTP_X_FORWARDED_PROTO", "https")
PROXIES = ALLAUTH_TRUSTED_PROXY_COUNT = server.count("UNSTUCK_PROXIES", 0)  # that add to X-Forwarded-For
WAITERS = server.waiters()

INSTALLED_APPS = [
    "unstuck",
    "unstuck.webhooks",
    "triage",
    "forum",
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.messages",
    "django.contrib.postgres",
    "django.contrib.sessions",
    "django.contrib.sitemaps",
    "django.contrib.staticfiles",
    "django.forms",
    "drf_spectacular",
    "allauth",
    "allauth.account",
]
MIDDLEWARE = [
    "unstuck.middleware.answer_health_checks",
    "django.middleware.security.SecurityMiddleware",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "unstuck.middleware.CompressText",
    "unstuck.middleware.set_content_security_policy",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "allauth.account.middleware.AccountMiddleware",
    "unstuck.middleware.read_chunked_bodies",
    "unstuck.middleware.refuse_oversized_requests",
]
ROOT_URLCONF = "unstuck.urls"
WSGI_APPLICATION = "unstuck.wsgi.application"
TIME_ZONE = "UTC"
USE_I18N = False

# Data

if env.str("DATABASE_URL", ""):
    # libpq reads the address itself, so that any which works for psql works here.
    try:
        given = conninfo_to_dict(env.str("DATABASE_URL"))
    except ProgrammingError:
        raise SetupError("DATABASE_URL must look like postgres://USER:PASSWORD@HOST/DATABASE.") from None
else:
    given = {"host": str(home.postgres_sockets), "port": postgres.PORT, "user": postgres.NAME}
DATABASES = {
    "default": {
        "ENGINE": "django.db.backends.postgresql",
        "NAME": given.pop("dbname", postgres.NAME),
        **{name.upper(): given.pop(name, "") for name in ("host", "port", "user", "password")},
        "OPTIONS": {"connect_timeout": 5, **given},
        "CONN_MAX_AGE": 600,
        "CONN_HEALTH_CHECKS": True,
    }
}
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"
# Sign-in limits live in the cache, and signing in has to work while Redis is down.
CACHES = {"default": {"BACKEND": "django.core.cache.backends.db.DatabaseCache", "LOCATION": "cache"}}

# The longest post, at 12 bytes for its widest characters, or a notebook with its plots.
DATA_UPLOAD_MAX_MEMORY_SIZE = FILE_UPLOAD_MAX_MEMORY_SIZE = 16 * 1024 * 1024
# A dropped file may hold secrets, so it never reaches the disk.
FILE_UPLOAD_HANDLERS = ["django.core.files.uploadhandler.MemoryFileUploadHandler"]

named_model = env.str("UNSTUCK_MODEL", "")
MODEL_IS_DOWNLOADED = not named_model
MODEL_FOLDER = None if named_model == "off" else Path(named_model or home.model).expanduser().resolve()

# Work

CELERY_BROKER_URL = env.str("REDIS_URL", "") or f"redis+socket://{quote(str(home.redis_socket))}"
if CELERY_BROKER_URL.startswith("unix://"):
    CELERY_BROKER_URL = CELERY_BROKER_URL.replace("unix://", "redis+socket://", 1)
if urlsplit(CELERY_BROKER_URL).scheme not in ("redis", "rediss", "redis+socket"):
    raise SetupError("REDIS_URL must look like redis://HOST:6379/0.")
# A task is only a nudge, so sending one gives up at once rather than hold up a request.
CELERY_BROKER_TRANSPORT_OPTIONS = {"max_retries": 0, "socket_timeout": 0.5, "socket_connect_timeout": 0.5}
CELERY_TASK_PUBLISH_RETRY = False
CELERY_TASK_IGNORE_RESULT = True
CELERY_BROKER_CONNECTION_MAX_RETRIES = None
CELERY_WORKER_PREFETCH_MULTIPLIER = 1
tasks_by_seconds = {
    5: [
        "triage.tasks.sweep",
        "triage.tasks.refresh",
        "triage.notices.tell_of_solutions",
        "forum.tasks.notify",
        "unstuck.webhooks.tasks.deliver",
    ],
    60: ["triage.tasks.count_terms"],
    600: ["triage.tasks.fetch_model", "forum.tasks.clear_traffic", "forum.tasks.place_changes"],
    3600: [
        "forum.tasks.clear_uploads",
        "forum.tasks.clear_sessions",
        "unstuck.webhooks.tasks.clear_deliveries",
    ],
}
CELERY_BEAT_SCHEDULE = {
    task: {"task": task, "schedule": seconds, "options": {"expires": seconds}}
    for seconds, tasks in tasks_by_seconds.items()
    for task in tasks
}
# It must not expire behind the very posts that it queued.
CELERY_BEAT_SCHEDULE["triage.tasks.sweep"]["options"] = {"expires": 30}
# Networks and host names that webhooks may reach although they are not public.
WEBHOOK_ALLOW = env.str("UNSTUCK_WEBHOOK_ALLOW", "").replace(",", " ").split()

# Pages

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
MEDIA_ROOT = home.uploads
STATIC_URL = "/static/"
STATIC_ROOT = home.static
STATICFILES_DIRS = [assets / "static"]
STORAGES = {
    "default": {"BACKEND": "django.core.files.storage.FileSystemStorage"},
    "staticfiles": {"BACKEND": "unstuck.web.assets.AssetStorage"},
}

REST_FRAMEWORK = {
    "DEFAULT_AUTHENTICATION_CLASSES": ["unstuck.api.authentication.BearerAuthentication"],
    "DEFAULT_PERMISSION_CLASSES": ["unstuck.api.authentication.HasScope"],
    "DEFAULT_PARSER_CLASSES": ["unstuck.api.errors.JSONParser"],
    "DEFAULT_RENDERER_CLASSES": ["rest_framework.renderers.JSONRenderer"],
    "DEFAULT_SCHEMA_CLASS": "unstuck.api.schema.operations.Operation",
    "EXCEPTION_HANDLER": "unstuck.api.errors.handle_exception",
}
SPECTACULAR_SETTINGS = {
    "OAS_VERSION": "3.1.0",
    "SCHEMA_PATH_PREFIX": "/api/v1",
    "COMPONENT_SPLIT_REQUEST": True,
    "ENUM_GENERATE_CHOICE_DESCRIPTION": False,
    "SORT_OPERATIONS": False,
    "SORT_OPERATION_PARAMETERS": False,
    "PREPROCESSING_HOOKS": ["unstuck.api.schema.document.once_each"],
    "POSTPROCESSING_HOOKS": [
        "drf_spectacular.hooks.postprocess_schema_enum_id_removal",
        "unstuck.api.schema.document.complete",
    ],
}

# Accounts

AUTH_USER_MODEL = "forum.User"
AUTHENTICATION_BACKENDS = ["allauth.account.auth_backends.AuthenticationBackend"]
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": "django.contrib.auth.password_validation.MinimumLengthValidator"},
    {"NAME": "django.contrib.auth.password_validation.CommonPasswordValidator"},
]
LOGIN_URL = "account_login"
LOGIN_REDIRECT_URL = "home"
ACCOUNT_ADAPTER = "unstuck.web.accounts.AccountAdapter"
ACCOUNT_LOGIN_METHODS = {"username", "email"}
ACCOUNT_SIGNUP_FIELDS = ["username*", "email*", "password1*"]
ACCOUNT_EMAIL_VERIFICATION = "none"
ACCOUNT_SESSION_REMEMBER = True
ACCOUNT_EMAIL_SUBJECT_PREFIX = f"[{SITE_NAME}] "
RATE_LIMITS = env.str("UNSTUCK_RATE_LIMITS", "on") != "off"
ACCOUNT_RATE_LIMITS = {"download_data": "10/h/user"} if RATE_LIMITS else False

# Mail and logs

DEFAULT_FROM_EMAIL = env.str("UNSTUCK_EMAIL_FROM", f"unstuck@{site.hostname}")
EMAIL_TIMEOUT = 10
if env.str("UNSTUCK_EMAIL_URL", ""):
    globals().update(env.email_url("UNSTUCK_EMAIL_URL"))
else:
    EMAIL_BACKEND = "unstuck.logs.LogMailBackend"

LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {
        "redacting": {
            "class": "unstuck.logs.RedactingFormatter",
            "format": "%(asctime)s %(levelname)s %(name)s: %(message)s",
        }
    },
    "handlers": {
        "terminal": {"class": "logging.StreamHandler", "formatter": "redacting"},
        "file": {
            "class": "logging.handlers.WatchedFileHandler",
            "filename": home.logs / "unstuck.log",
            "formatter": "redacting",
        },
    },
    "root": {"handlers": ["terminal", "file"], "level": "WARNING"},
    "loggers": {
        "django": {"handlers": [], "level": "WARNING"},
        "django.request": {"level": "ERROR"},
        "unstuck.mail": {"level": "INFO"},
    },
}
