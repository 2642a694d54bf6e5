import os
import warnings
from typing import Any

from celery import Celery, signals
from celery.exceptions import SecurityWarning

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "unstuck.settings")
# `unstuck up` says this itself, and Celery's advice names an option that it does not have.
warnings.filterwarnings("ignore", "You're running the worker with superuser", SecurityWarning)

app = Celery("unstuck")
app.config_from_object("django.conf:settings", namespace="CELERY")
app.set_default()  # the current app is otherwise set for this thread only


@signals.setup_logging.connect
def keep_django_logging(**kwargs: Any) -> None:
    """Having any receiver stops Celery from replacing the handlers that redact secrets."""
