"""Takes out of a text what must not leave this machine: secrets, and the names of home folders."""

import os
import re
import shlex
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import pairwise
from urllib.parse import quote

from pastes.secrets import SecretKind, redact
from unstuck.cli.screen import inert

REDACTED = "[redacted]"
SHORTEST_SECRET = 6  # anything shorter is also in innocent text

_WORD_BREAK = re.compile(r"[\W_]+|(?<=[a-z])(?=[A-Z])")
# Names meet these as lower-case words with spaces between: hf token, pgpassword, secret key base.
_SECRET_WORD = (
    r"(?:token|secret|password|passwd|passphrase|credentials?|(?:api|access|private|account)[ _-]?key)"
)
_SECRET_NAME = re.compile(rf"{_SECRET_WORD}\b")
_MAYBE_SECRET_NAME = re.compile(
    r"\b(?:key|pass|pwd|pat|auth|authorization|cookie|dsn|webhook|sig|signature)\b"
)
_HARMLESS_NAME = re.compile(
    r"^pwd$|\b(?:pad|eos|bos|unk|sep|cls|mask|stop|image|per|next) token\b"
    r"|\b(?:file|path|dir|sock|name|type|ids?|index|count|len|length|size|error|exception|warning)$"
)
_HARMLESS_VALUE = re.compile(
    r"(?i:true|false|none|null|yes|no|str|[01]?)|\d+\.\d+|\[redacted.*|\$\{?\w+\}?|[*x.]+"
)
# What `key` and its like more often name:   labels   encoder.0.LayerNorm.weight   0.52
_PLAIN_WORDS = re.compile(
    r".{0,7}|(?:(?:(?>(?:[A-Z]?[a-z]{1,16}+){1,3})\d{0,2}|\d{1,4})(?:[_./ -]+|$)){1,12}"
)
_NAME_IN_A_LINE = rf"(?<![\w-])(?<!expected )(?P<name>(?i:[\w-]{{0,40}}?{_SECRET_WORD}))"
# Where a text gives a name its value:   "api_key": "x"   DB_PASSWORD=x   ?token=x   --token x   Bearer x
_LABELLED = tuple(
    re.compile(pattern)
    for pattern in (
        r"(?<![\w-])(?<!expected )(?P<name>[\w-]{1,80}+)[\"']?\]? ?[=:] ?(?P<quote>[\"'])"
        r"(?P<value>[^\n]{1,4000}?)(?P=quote)",
        r"\b(?P<name>[A-Z][A-Z0-9_]{1,80}+)(?:=|: )(?P<value>[^\s\"'`]+)",
        r"[?&](?P<name>[\w-]{1,80}+)=(?P<value>[^\s&\"'`)]+)",
        r"(?m)^[ \t]*+(?P<name>[\w.-]{1,80}+): (?P<value>[^\s\"'`(),]+)$",
        r"(?m)^(?P<name>[\w.-]{1,80}+) ?= ?(?P<value>[^\s\"'`(),\[.]+)$",
        r"(?<!\S)--(?P<name>[\w.-]{1,80}+)[= ](?P<value>[^\s\"'`-][^\s\"'`]*)",
        r"(?i)(?P<name>authorization)[\"']?[=:] ?[\"']?(?:bearer|basic|token) (?P<value>[\w.~+/=-]+)",
        r"(?i)\b(?P<name>cookie): (?P<value>[\w.-]{1,80}+=[^\n\"'`]+)",
        # user=ada password=x   Server=db;Password=x, but not an argument in code, which follows ( or a comma
        rf"(?:(?<=[^\s,(] )|(?<=;)){_NAME_IN_A_LINE}=(?P<value>[^\s\"'`;<(][^\s\"'`;]*)",
        # Anywhere else, only a value with a digit before a letter, unlike most names:   using token: Zq7px9Lw
        rf"{_NAME_IN_A_LINE}(?:: | ?= ?)(?=[\w+/-]{{0,80}}\d[A-Za-z])"
        r"(?P<value>[\w+/=-]{8,}+)(?![(\[]|\.\w)",
    )
)
_NAME_ENDS = r"(?![\w@-]|\.\w)"
# /home/ada   /mnt/nfs/home2/ada   /Users/ada   -I/home/ada, but not https://example.org/home/page
_HOME = re.compile(
    r"(?:(?<![\w.~-])(?<!:/)|(?<=-[IL]))(?P<parent>(?:/[\w.-]{1,80}){0,4}?/(?:home[s\d]?|Users)/)[\w@-]+(?:\.[\w@-]+)*"
)
# C:\Users\Ada Lovelace\   C:\\Users\\ada
_WINDOWS_HOME = re.compile(
    r"(?P<parent>\b[A-Za-z]:[\\/]{1,2}[Uu]sers[\\/]{1,2})(?:[\w. @-]{1,80}(?=[\\/])|[\w.@-]+)"
)


class Scrubber:
    """Knows the secrets in this process's environment and in a command, and finds others by their look."""

    def __init__(self, command: Sequence[str] = ()) -> None:
        self._in_command = {value for name, value in _named_arguments(command) if is_secret(name, value)}
        in_environment = {value.strip() for name, value in os.environ.items() if is_secret(name, value)}
        self._values = self._in_command | in_environment
        self.kinds: dict[SecretKind, None] = {}  # those met so far, in order

    def scrub(self, text: str) -> str:
        return without_homes(self.without_secrets(text))

    def without_secrets(self, text: str) -> str:
        """Control characters go too, so that a preview can show all that is there."""
        known = redact(inert(text))
        self.kinds |= dict.fromkeys(known.kinds)
        text = known.text
        for pattern in _LABELLED:
            self._values |= {
                each["value"] for each in pattern.finditer(text) if is_secret(each["name"], each["value"])
            }
        forms = {form for value in self._values if len(value) >= SHORTEST_SECRET for form in _forms(value)}
        for form in sorted(forms, key=len, reverse=True):
            text = text.replace(form, REDACTED)
        for pattern in _LABELLED:
            text = pattern.sub(_without_short_value, text)
        return text

    def command_line(self, command: Sequence[str]) -> str:
        """Here a secret goes however short it is, since its place gives it away."""
        words = []
        for word in command:
            for value in sorted(self._in_command, key=len, reverse=True):
                word = re.sub(rf"(?<![^\s='\"]){re.escape(value)}(?![^\s'\"])", REDACTED, word)
            words.append(self.scrub(word))
        return shlex.join(words)


def is_secret(name: str, value: str) -> bool:
    words = " ".join(_WORD_BREAK.split(name)).strip().lower()
    is_named = _SECRET_NAME.search(words)
    if not is_named and not _MAYBE_SECRET_NAME.search(words):
        return False
    is_path = value.startswith(("/", "./")) and os.path.exists(value)  # noqa: PTH110 (Path's raises on long names)
    if _HARMLESS_NAME.search(words) or _HARMLESS_VALUE.fullmatch(value) or is_path:
        return False
    return bool(is_named) or words.endswith(("pass", "pwd")) or not _PLAIN_WORDS.fullmatch(value)


def without_homes(text: str) -> str:
    """A path keeps its shape: with a `~` in it, an error would read as that of a path never expanded."""
    text = _WINDOWS_HOME.sub(r"\g<parent>USER", _HOME.sub(r"\g<parent>USER", text))
    home = os.path.expanduser("~")  # noqa: PTH111 (Path's raises where there is no home)
    for path in sorted({home.rstrip("/"), os.path.realpath(home)}, key=len, reverse=True):
        if path.startswith("/") and path != "/" and os.path.isabs(home):  # noqa: PTH117
            starts = r"(?<![\w.])" if path.count("/") == 1 else ""  # /root is also in /data/root
            text = re.sub(starts + re.escape(path) + _NAME_ENDS, "/home/USER", text)
    return text


def _named_arguments(command: Sequence[str]) -> Iterator[tuple[str, str]]:
    """`--token x`, `--token=x` and `db.password=x`, also inside the string that `sh -c` takes."""
    for word, following in pairwise([*command, "--"]):
        name, equals, value = word.partition("=")
        if equals and " " not in name:
            yield name, value
        elif word.startswith("-") and not following.startswith("--"):
            yield word, following
        with suppress(ValueError):
            if len(inner := shlex.split(word)) > 1:
                yield from _named_arguments(inner)


def _forms(value: str) -> set[str]:
    """As it is, and as programs print it in an address or a repr."""
    return {value, quote(value, safe="", errors="replace"), repr(value)[1:-1]}


def _without_short_value(found: re.Match[str]) -> str:
    if not is_secret(found["name"], found["value"]):
        return found[0]
    start, end = (position - found.start() for position in found.span("value"))
    return found[0][:start] + REDACTED + found[0][end:]
