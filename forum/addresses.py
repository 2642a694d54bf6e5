"""Django's `reverse`, for pages that hold a hundred links."""

from functools import lru_cache

from django.urls import reverse

STAND_IN = 9_182_736_455_463_728_190  # for an id, so that one look-up serves every id


def address(route: str, *arguments: object) -> str:
    if arguments and type(first := arguments[0]) is int:
        before, _, after = _reversed(route, STAND_IN, *map(str, arguments[1:])).partition(str(STAND_IN))
        return f"{before}{first}{after}"
    return _reversed(route, *map(str, arguments))


@lru_cache(maxsize=4096)
def _reversed(route: str, *arguments: object) -> str:
    return reverse(route, args=arguments)
