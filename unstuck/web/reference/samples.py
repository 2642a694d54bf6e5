"""The schema's examples, as commands and replies to show."""

import json
import shlex
from typing import Any
from urllib.parse import urlencode

import pygments
from django.conf import settings
from django.utils.safestring import SafeString, mark_safe
from pygments.formatters import HtmlFormatter
from pygments.lexers import get_lexer_by_name

from forum.markup.blocks import code_block


def curl_command(
    method: str, path: str, parameters: list[dict[str, Any]], body: Any, *, needs_token: bool
) -> str:
    def given(place: str) -> dict[str, Any]:
        return {
            each["name"]: each["example"] for each in parameters if each["in"] == place and "example" in each
        }

    address = settings.SITE_URL + path.format(**given("path"))
    if query := given("query"):
        texts = {
            name: str(value).lower() if isinstance(value, bool) else value for name, value in query.items()
        }
        address += f"?{urlencode(texts)}"
    is_implied = method == ("GET" if body is None else "POST")
    lines = [f"curl {'' if is_implied else f'-X {method} '}{shlex.quote(address)}"]
    if needs_token:
        lines.append('-H "Authorization: Bearer $TOKEN"')
    lines += [f"-H {shlex.quote(f'{name}: {value}')}" for name, value in given("header").items()]
    if body is not None:
        lines += ["-H 'Content-Type: application/json'", f"-d {shlex.quote(json.dumps(body))}"]
    return " \\\n  ".join(lines)


def shell_block(command: str) -> SafeString:
    return _block(command, "bash")


def json_block(value: Any) -> SafeString:
    return _block(json.dumps(value, indent=2, ensure_ascii=False), "json")


def _block(code: str, language: str) -> SafeString:
    highlighted = pygments.highlight(code, get_lexer_by_name(language), HtmlFormatter(nowrap=True))
    return mark_safe(code_block(code, highlighted))
