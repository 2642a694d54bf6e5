"""Checks of settings that load, and of the files that they name."""

from contextlib import suppress
from ipaddress import ip_address
from urllib.parse import urlsplit

from django.conf import settings
from django.contrib.staticfiles import finders
from django.contrib.staticfiles.storage import staticfiles_storage
from django.core import checks

from triage.similar.embedding import UnusableModel, require_model
from unstuck.home import Home
from unstuck.monitoring.doctor.findings import Findings, error, ok, skipped, warning
from unstuck.monitoring.doctor.loading import SEE_SETTINGS, has_started
from unstuck.monitoring.readiness import has_static_files

# Plain HTTP and debug pages: `check_exposure` says the same, by the variables that an operator has.
SAID_ELSEWHERE = {f"security.{number}" for number in ("W004", "W008", "W012", "W016", "W018")}
WEAK_KEY = "security.W009"


def check_django() -> Findings:
    messages = [
        message
        for message in checks.run_checks(include_deployment_checks=True)
        if message.is_serious(checks.WARNING)
        and not message.is_silenced()
        and message.id not in SAID_ELSEWHERE
    ]
    for message in messages:
        if message.id == WEAK_KEY:
            advice = "Move it to UNSTUCK_OLD_SECRET_KEY, and set UNSTUCK_SECRET_KEY to 50 random characters."
            yield warning("The secret key is easy to guess.", advice)
        else:
            finding = error if message.is_serious() else warning
            yield finding(f"{message.msg} ({message.id})", message.hint or SEE_SETTINGS)
    if not messages:
        yield ok("Django's checks find nothing else, those for deployment included.")


def check_exposure() -> Findings:
    hosts = [host for host in settings.ALLOWED_HOSTS if not _is_local(host)]
    is_public = bool(hosts or settings.PROXIES)
    problems = [*_address_problems(hosts), *_lifted_guards()] if is_public else []
    audience = "others" if is_public else "this machine alone"
    yield from problems or [ok(f"{settings.SITE_URL} is for {audience}.")]


def check_static_files(home: Home) -> Findings:
    if not (has_started(home) and home.static.exists()):
        yield skipped("None are here. A web server needs them, and `unstuck prepare` collects them.")
    elif has_static_files() and _are_current():
        yield ok("They are collected.")
    else:
        advice = "Start `unstuck up` again, or run `unstuck prepare` and restart the web server."
        yield error("Static files are missing, or are those of another release.", advice)


def check_model(home: Home) -> Findings:
    if settings.MODEL_FOLDER is None:
        yield skipped("UNSTUCK_MODEL is off.")
        return
    if settings.MODEL_IS_DOWNLOADED and not has_started(home):
        yield skipped("The first start downloads it.")
        return
    try:
        require_model()
    except UnusableModel as problem:
        advice = "Name a folder with the model in UNSTUCK_MODEL, or set it to off."
        if settings.MODEL_IS_DOWNLOADED:
            advice = (
                f"Delete {home.model} and the worker downloads it again, if it can. Or set UNSTUCK_MODEL."
            )
        yield warning(f"Similar threads are found without embeddings. {problem}", advice)
    else:
        yield ok(f"The embedding model in {settings.MODEL_FOLDER} runs.")


def _address_problems(hosts: list[str]) -> Findings:
    site = urlsplit(settings.SITE_URL)
    if _is_local(site.hostname or ""):
        advice = "Set UNSTUCK_URL to the address that people use."
        yield warning(
            f"Others reach the forum, yet links in mail and feeds lead to {settings.SITE_URL}.", advice
        )
    elif site.scheme == "http":
        advice = "Put a proxy with HTTPS in front, and start UNSTUCK_URL with https://."
        yield warning(f"Passwords cross the network to {settings.SITE_URL} unencrypted.", advice)
    if site.scheme == "https" and not settings.PROXIES:
        advice = "Set UNSTUCK_PROXIES to the number of proxies in front, which is usually 1."
        yield warning(
            "HTTPS takes a proxy and none is counted, so all visitors share one rate limit.", advice
        )
    if "*" in hosts:
        yield warning("The forum answers to any host name.", "List its names in UNSTUCK_ALLOWED_HOSTS.")


def _lifted_guards() -> Findings:
    if settings.DEBUG:
        yield error("Debug pages show settings and data to any visitor.", "Unset UNSTUCK_DEBUG.")
    if not settings.RATE_LIMITS:
        yield error("Nothing limits guesses at passwords, or floods of posts.", "Unset UNSTUCK_RATE_LIMITS.")


def _is_local(host: str) -> bool:
    with suppress(ValueError):
        return ip_address(host.strip("[]")).is_loopback
    return host == "localhost" or host.endswith(".localhost")


def _are_current() -> bool:
    """Collecting keeps a plain copy of each file beside the one that is named by its content."""
    for finder in finders.get_finders():
        for name, source in finder.list(["CVS", ".*", "*~"]):
            if not staticfiles_storage.exists(name):
                return False
            with source.open(name) as original, staticfiles_storage.open(name) as copy:
                if original.read() != copy.read():
                    return False
    return True
