"""Celery, and what it does by the clock."""

import os
from urllib.parse import quote, urlsplit

from unstuck.home import SetupError
from unstuck.settings.sources import home

CELERY_BROKER_URL = os.environ.get("REDIS_URL", "") or f"redis+socket://{quote(str(home.redis_socket))}"
if CELERY_BROKER_URL.startswith("unix://"):
    CELERY_BROKER_URL = CELERY_BROKER_URL.replace("unix://", "redis+socket://", 1)
try:
    broker = urlsplit(CELERY_BROKER_URL)
    is_readable = broker.scheme in ("redis", "rediss", "redis+socket") and broker.port != 0
except ValueError:
    is_readable = False
if not is_readable:
    raise SetupError("REDIS_URL must look like redis://HOST:6379/0.")
# A task is only a nudge, so sending one gives up at once rather than hold up a request.
CELERY_BROKER_TRANSPORT_OPTIONS = {"max_retries": 0, "socket_timeout": 0.5, "socket_connect_timeout": 0.5}
CELERY_BROKER_POOL_LIMIT = 100  # opened as needed, and a thread that sends holds two
CELERY_TASK_PUBLISH_RETRY = False
CELERY_TASK_IGNORE_RESULT = True
CELERY_BROKER_CONNECTION_MAX_RETRIES = None
CELERY_WORKER_PREFETCH_MULTIPLIER = 1
CELERY_WORKER_PROC_ALIVE_TIMEOUT = 60  # or on a busy machine each new process is killed before it is ready
CELERY_WORKER_CANCEL_LONG_RUNNING_TASKS_ON_CONNECTION_LOSS = True  # affects no task here, and ends a warning
CELERY_WORKER_CONSUMER = "unstuck.work.consumer:Consumer"
CELERY_IMPORTS = [
    "forum.tasks",
    "triage.recounting",
    "triage.tasks",
    "unstuck.monitoring.tasks",
    "unstuck.webhooks.tasks",
    "unstuck.work.processes",
    "unstuck.work.tasks",
]
CELERY_TASK_TIME_LIMIT = 300  # for those that set none of their own
CELERY_DB_REUSE_MAX = 10_000  # Celery would connect anew for each task, which costs more than most of them
tasks_by_seconds = {
    2: ["unstuck.work.tasks.sweep"],
    15: ["triage.tasks.refresh", "unstuck.monitoring.tasks.check_in"],
    60: ["triage.tasks.count_terms"],
    300: ["triage.recounting.recount"],
    600: ["triage.tasks.fetch_model", "forum.tasks.clear_traffic", "forum.tasks.place_changes"],
    3600: [
        "forum.tasks.clear_uploads",
        "forum.tasks.clear_sessions",
        "unstuck.webhooks.tasks.clear_deliveries",
    ],
}
SHORTEST_LIFE_SECONDS = 15  # of a scheduled task in the queue, which allows for clocks that differ
CELERY_BEAT_SCHEDULE = {
    task: {"task": task, "schedule": seconds, "options": {"expires": max(seconds, SHORTEST_LIFE_SECONDS)}}
    for seconds, tasks in tasks_by_seconds.items()
    for task in tasks
}
