"""`unstuck doctor`: what is wrong with the forum, and how to mend it."""

import argparse
import json
import sys
from collections import Counter
from dataclasses import asdict

from unstuck.cli.screen import DIM, GREEN, RED, YELLOW, Screen
from unstuck.monitoring.doctor import examine
from unstuck.monitoring.doctor.findings import Finding, Status, counted

DESCRIPTION = """\
Say what is wrong with the forum and how to mend it. It changes nothing.
Run it as the forum's account, with the forum's environment variables.
Exit status: 1 if there is an error, and otherwise 0."""
STYLES = {Status.OK: GREEN, Status.WARNING: YELLOW, Status.ERROR: RED, Status.SKIPPED: DIM}
STATUS_WIDTH, CHECK_WIDTH = 9, 12


def doctor(arguments: list[str]) -> None:
    parser = argparse.ArgumentParser(
        prog="unstuck doctor", description=DESCRIPTION, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--json", action="store_true", help="print one JSON object")
    parser.add_argument("--strict", action="store_true", help="exit with 1 after a warning too")
    options = parser.parse_args(arguments)

    screen, findings = Screen(sys.stdout), []
    for finding in examine():
        findings.append(finding)
        if not options.json:
            screen.show(_describe(finding, screen))

    counts = Counter(finding.status for finding in findings)
    worst = next((status for status in (Status.ERROR, Status.WARNING) if counts[status]), Status.OK)
    if options.json:
        screen.show(json.dumps({"status": worst, "findings": [asdict(each) for each in findings]}, indent=2))
    else:
        screen.show("\n" + screen.paint(_sum_up(counts), STYLES[worst]))
    if worst == Status.ERROR or (options.strict and worst == Status.WARNING):
        raise SystemExit(1)


def _describe(finding: Finding, screen: Screen) -> str:
    indent = " " * (STATUS_WIDTH + CHECK_WIDTH)
    lines = screen.lines(finding.message, indent=indent)
    if finding.remedy:
        lines += screen.lines(finding.remedy, indent=indent)
    status = screen.paint(finding.status.ljust(STATUS_WIDTH), STYLES[finding.status])
    return status + finding.check.ljust(CHECK_WIDTH) + "\n".join(lines).lstrip()


def _sum_up(counts: Counter[Status]) -> str:
    found = [counted(counts[status], status) for status in (Status.ERROR, Status.WARNING) if counts[status]]
    return f"{' and '.join(found)}." if found else "Nothing is wrong."
