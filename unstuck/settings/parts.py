"""The apps and the middleware."""

from unstuck.settings.accounts import ACCOUNT_APPS

INSTALLED_APPS = [
    "unstuck",
    "unstuck.webhooks",
    "unstuck.monitoring",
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
    "unstuck.policies.set_policy_headers",
    "unstuck.monitoring.probes.answer_probes",
    "unstuck.monitoring.traffic.watch_requests",
    "unstuck.https.explain_redirect_loops",
    "django.middleware.security.SecurityMiddleware",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "unstuck.middleware.CompressText",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "allauth.account.middleware.AccountMiddleware",
    "unstuck.middleware.read_chunked_bodies",
    "unstuck.middleware.refuse_oversized_requests",
    "unstuck.middleware.explain_wrong_methods",
    "unstuck.signing_in.gate.Gate",
]
ROOT_URLCONF = "unstuck.urls"
WSGI_APPLICATION = "unstuck.wsgi.application"
TIME_ZONE = "UTC"
USE_I18N = False
