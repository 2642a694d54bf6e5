"""Progress goes to standard error, so that standard output holds the report alone."""

import sys


def say(line: str) -> None:
    print(line, file=sys.stderr, flush=True)
