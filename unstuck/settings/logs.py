"""What is logged and where, and who may read the metrics."""

import os

from unstuck.home import SetupError
from unstuck.settings.sources import home, switch

METRICS_TOKEN = os.environ.get("UNSTUCK_METRICS_TOKEN", "").strip()
if METRICS_TOKEN and not (len(METRICS_TOKEN) >= 16 and METRICS_TOKEN.isascii()):
    raise SetupError("UNSTUCK_METRICS_TOKEN must be 16 or more ASCII characters: try `openssl rand -hex 24`.")

level = os.environ.get("UNSTUCK_LOG_LEVEL", "").strip().upper() or "WARNING"
if level not in ("ERROR", "WARNING", "INFO", "DEBUG"):
    raise SetupError(f"UNSTUCK_LOG_LEVEL must be error, warning, info or debug, not {level.lower()!r}.")
# Below that, libraries log whole addresses and tokens.
library_level = "ERROR" if level == "ERROR" else "WARNING"

LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {
        "redacting": {
            "class": "unstuck.logs.RedactingFormatter",
            "format": "%(asctime)s %(levelname)s %(name)s [%(request_id)s]: %(message)s",
        }
    },
    "handlers": {
        "terminal": {"class": "logging.StreamHandler", "formatter": "redacting"},
        "file": {
            "class": "logging.handlers.WatchedFileHandler",
            "filename": home.logs / "unstuck.log",
            "encoding": "utf-8",
            "formatter": "redacting",
        },
    },
    "root": {"handlers": ["terminal", "file"], "level": library_level},
    "loggers": {
        **{package: {"level": level} for package in ("unstuck", "triage", "forum")},
        "celery": {"level": "INFO" if level == "DEBUG" else library_level},
        "django": {"handlers": [], "level": library_level},
        "django.request": {"level": "ERROR"},
        "gunicorn.error": {"handlers": [], "propagate": True},  # it too names the paths that fail
        "unstuck.access": {"level": "INFO" if switch("UNSTUCK_ACCESS_LOG", default=False) else "WARNING"},
        "unstuck.mail": {"level": "INFO"},
    },
}
