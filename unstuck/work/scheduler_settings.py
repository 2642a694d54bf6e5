"""The scheduler sends tasks by name, so it is spared the memory that the forum's code takes."""

from unstuck.settings import *  # noqa: F403

INSTALLED_APPS = ["unstuck.monitoring"]  # for its heartbeat
CELERY_IMPORTS = ["forum.nudging"]  # which keeps the queue short
