"""The database, the uploads and the embedding model."""

import os
from pathlib import Path

from psycopg import ProgrammingError
from psycopg.conninfo import conninfo_to_dict

from unstuck.home import SetupError
from unstuck.settings.sources import home
from unstuck.stack import postgres

if os.environ.get("DATABASE_URL", ""):
    # libpq reads the address itself, so that any which works for psql works here.
    try:
        given = conninfo_to_dict(os.environ["DATABASE_URL"])
    except ProgrammingError:
        raise SetupError("DATABASE_URL must look like postgres://USER:PASSWORD@HOST/DATABASE.") from None
else:
    given = {"host": str(home.postgres_sockets), "port": postgres.PORT, "user": postgres.NAME}
# By the system's defaults, a request would wait a quarter of an hour or more for a machine that has vanished.
patience = {
    "connect_timeout": 5,
    "keepalives_idle": 30,
    "keepalives_interval": 10,
    "tcp_user_timeout": 60_000,
}
DATABASES = {
    "default": {
        "ENGINE": "django.db.backends.postgresql",
        "NAME": given.pop("dbname", postgres.NAME),
        **{name.upper(): given.pop(name, "") for name in ("host", "port", "user", "password")},
        "OPTIONS": patience | given,
        "CONN_MAX_AGE": 600,
        "CONN_HEALTH_CHECKS": True,
    }
}
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"
# Sign-in limits live in the cache, and signing in has to work while Redis is down.
CACHES = {
    "default": {
        "BACKEND": "django.core.cache.backends.db.DatabaseCache",
        "LOCATION": "cache",
        # At Django's 300, a flood of tries culls the counts that limit it.
        "OPTIONS": {"MAX_ENTRIES": 100_000},
    }
}
MEDIA_ROOT = home.uploads

named_model = os.environ.get("UNSTUCK_MODEL", "")
MODEL_IS_DOWNLOADED = not named_model
MODEL_FOLDER = None if named_model == "off" else Path(named_model or home.model).expanduser().resolve()
