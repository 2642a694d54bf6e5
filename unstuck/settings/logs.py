"""What is logged, and where."""

from unstuck.settings.sources import home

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
