"""The commands, routes and settings that the code has now."""

import re
from argparse import ArgumentParser
from contextlib import suppress
from importlib import import_module
from unittest.mock import patch

from django.core.management import get_commands, load_command_class
from django.urls import get_resolver
from django.utils.regex_helper import normalize

from tests.sandbox import CHECKOUT
from unstuck.cli import COMMANDS


def interfaces():
    parsers = {name: _parser_of(*place) for name, place in COMMANDS.items()}
    ours = [name for name, app in get_commands().items() if app == "unstuck"]
    parsers |= {name: load_command_class("unstuck", name).create_parser("unstuck", name) for name in ours}
    routes = {re.sub(r"%\(\w+\)s", "*", route) for route in _routes(get_resolver().url_patterns)}
    return {
        "commands": {name: _arguments(parsers[name]) for name in sorted(parsers)},
        "routes": sorted(route for route in routes if not route.startswith("/api/v1/")),
        "settings": sorted(set(re.findall(r"UNSTUCK_\w+", (CHECKOUT / "docs/settings.md").read_text()))),
    }


def breaks(old, new):
    found = [f"{name} is gone" for kind in old for name in old[kind] if name not in new[kind]]
    for command in old["commands"].keys() & new["commands"].keys():
        before, after = old["commands"][command], new["commands"][command]
        found += [f"{command} {name} is gone" for name in before if name not in after]
        for name, now in after.items():
            was = before.get(name, now | {"required": False})
            if now["required"] and not was["required"]:
                found.append(f"{command} {name} is now required")
            if now["values"] != was["values"]:
                found.append(f"{command} {name} takes another number of values")
            if now["choices"] and not (was["choices"] and set(was["choices"]) <= set(now["choices"])):
                found.append(f"{command} {name} has fewer choices")
    return found


class Built(Exception):
    pass


def _parser_of(module, function):
    """A command builds its parser as it starts, so it is run that far."""
    parsers = []

    def stop(parser, *arguments):
        parsers.append(parser)
        raise Built

    command = getattr(import_module(f"unstuck.cli.{module}"), function)
    with patch.multiple(ArgumentParser, parse_args=stop, parse_intermixed_args=stop), suppress(Built):
        command(["--help"])
    return parsers[0]


def _arguments(parser):
    places = [action for action in parser._actions if not action.option_strings]
    named = {f"argument {number}": action for number, action in enumerate(places, 1)}
    named |= {flag: action for action in parser._actions for flag in action.option_strings}
    return {
        name: {
            "values": 1 if action.nargs is None else action.nargs,
            # Before 3.12, argparse calls a list required although it may be empty.
            "required": action.required and action.nargs not in ("*", "..."),
            "choices": [str(choice) for choice in action.choices or []],
        }
        for name, action in named.items()
    }


def _routes(patterns, prefix="/"):
    for each in patterns:
        for template, _ in normalize(each.pattern.regex.pattern):
            if hasattr(each, "url_patterns"):
                yield from _routes(each.url_patterns, prefix + template)
            else:
                yield prefix + template
