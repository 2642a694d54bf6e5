"""The apps and the middleware."""

from unstuck.settings.accounts import ACCOUNT_APPS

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
    *ACCOUNT_APPS,
]
MIDDLEWARE = [
    "unstuck.monitoring.request_ids.name_requests",
    "unstuck.monitoring.probes.answer_probes",
    "django.middleware.security.SecurityMiddleware",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "unstuck.middleware.CompressText",
    "unstuck.policies.set_policy_headers",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "allauth.account.middleware.AccountMiddleware",
    "unstuck.middleware.read_chunked_bodies",
    "unstuck.middleware.refuse_oversized_requests",
    "unstuck.signing_in.gate.Gate",
]
ROOT_URLCONF = "unstuck.urls"
WSGI_APPLICATION = "unstuck.wsgi.application"
TIME_ZONE = "UTC"
USE_I18N = False
