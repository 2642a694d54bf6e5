"""Examines a forum without changing it. A check that cannot work after an earlier failure is skipped."""

from collections.abc import Callable, Generator
from dataclasses import replace
from functools import partial

from pastes.secrets import redact
from unstuck.cli.screen import one_line
from unstuck.home import Home
from unstuck.monitoring.doctor import loading, machine
from unstuck.monitoring.doctor.findings import Finding, Findings, Status, error, reason, skipped
from unstuck.monitoring.patience import begin

WAIT_SECONDS = 15  # for a server, and longer than the mail server is given
LOADING_SECONDS = 120  # for code, on a machine that may be swapping


def examine() -> Findings:
    home = Home.locate()
    yield from _run("home", partial(machine.check_home, home))
    yield from _run("disk", partial(machine.check_disk, home))
    yield from _run("programs", partial(machine.check_programs, home))
    with loading.left_untouched(home):
        if (yield from _run("settings", loading.check_settings, LOADING_SECONDS)):
            yield from _examine_with_django(home)
        else:
            yield replace(skipped("The other checks need settings that load."), check="django")


def _examine_with_django(home: Home) -> Findings:
    from unstuck.monitoring.doctor import configuration, servers, work

    yield from _run("django", configuration.check_django, LOADING_SECONDS)
    yield from _run("exposure", configuration.check_exposure)
    yield from _run("static", partial(configuration.check_static_files, home))
    yield from _run("model", partial(configuration.check_model, home), LOADING_SECONDS)
    yield from _run("mail", servers.check_mail)
    yield from _run("redis", partial(servers.check_redis, home))
    can_go_on = yield from _run("database", partial(servers.check_database, home))
    can_go_on = can_go_on and (yield from _run("migrations", servers.check_migrations))
    checks = {
        "processes": work.check_processes,
        "triage": work.check_triage,
        "outbox": work.check_outbox,
        "webhooks": work.check_webhooks,
        "secrets": work.check_secrets,
        "admin": work.check_admin,
    }
    for name, check in checks.items():
        if can_go_on:
            yield from _run(name, check)
        else:
            yield replace(skipped("It needs a migrated database."), check=name)
    yield from _run("backup", partial(machine.check_backup, home))


def _run(
    name: str, check: Callable[[], Findings], seconds: float = WAIT_SECONDS
) -> Generator[Finding, None, bool]:
    """Returns whether later checks can build on this one."""
    try:
        findings = begin(lambda: list(check())).result(seconds)
    except TimeoutError:
        advice = "A server or disk that it asks is frozen or overloaded. Restart that, and try again."
        findings = [error(f"This check got no answer in {seconds} seconds.", advice)]
    except Exception as problem:  # a broken forum is what this is for, and the other checks may say more
        findings = [error(f"This check broke off: {reason(problem)}.", "Mend that, and try again.")]
    for finding in findings:
        yield replace(finding, check=name, message=_safe(finding.message), remedy=_safe(finding.remedy))
    return all(finding.status in (Status.OK, Status.WARNING) for finding in findings)


def _safe(text: str) -> str:
    """Messages quote servers, logs and webhooks' names, and get pasted into chats."""
    return one_line(redact(text).text)
