"""Takes credentials out of a text before it is stored or logged.

Unlike the rest of the engine this may not stop after so many matches, and it runs inside the request. So it
uses `re`, which is far quicker at each match than RE2's bindings, with patterns that are linear by
construction: each begins at a fixed string, and fails within a bounded distance of it.
"""

import re
from bisect import bisect_right
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from itertools import accumulate


@dataclass(frozen=True, slots=True)
class SecretKind:
    name: str
    advice: str


@dataclass(frozen=True, slots=True)
class Redacted:
    text: str
    kinds: tuple[SecretKind, ...]  # distinct, in order of appearance


HUGGING_FACE = SecretKind("Hugging Face token", "Revoke it at https://huggingface.co/settings/tokens.")
WANDB = SecretKind("Weights & Biases key", "Delete it under API keys at https://wandb.ai/settings.")
OPENAI = SecretKind("OpenAI key", "Revoke it at https://platform.openai.com/api-keys.")
ANTHROPIC = SecretKind("Anthropic key", "Delete it at https://console.anthropic.com/settings/keys.")
GITHUB = SecretKind("GitHub token", "Revoke it at https://github.com/settings/tokens.")
AWS_KEY_ID = SecretKind("AWS access key ID", "Deactivate the key under Security credentials in AWS IAM.")
AWS_SECRET = SecretKind("AWS secret key", "Deactivate the key under Security credentials in AWS IAM.")
AWS_SESSION = SecretKind("AWS session token", "Revoke the role's active sessions in AWS IAM.")
PRIVATE_KEY = SecretKind("private key", "Make a new key pair, and remove the old one wherever it is trusted.")
URL_PASSWORD = SecretKind("password", "Change it at the service that the address points to.")
UNSTUCK = SecretKind("Unstuck API token", "Revoke it at /accounts/tokens/ on its forum.")

_Span = tuple[int, int]
_Finder = Callable[[str], Iterable[_Span]]

_SURROGATE = re.compile("[\ud800-\udfff]")
# What can sit inside a key without being part of it: a colour code, raw or spelled out, and the backslash
# of a Markdown escape.
_DECORATION = re.compile(r"((?:\x1b|\ufffd|␛|\\(?:u001[bB]|x1[bB]|033|e))\[[\d;]{0,30}[mK]|\\(?=[_-]))")

# hf_xxxxxxxx   sk-proj-YOUR_KEY_HERE
_PLACEHOLDER = re.compile(r"x{8}|X{8}|0{12}|(?i:your[-_]?(?:api|key|token|access|secret|own|hugging|open))")
_HEAD = 28  # only the start of a key is judged, so that a real one stays real whatever follows it
# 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, or hf_ and a hash
_IDENTIFIER = re.compile(
    r"hf_(?:[a-z]*+(?>(?:[A-Z][a-z]{2,}+){4,})\d{0,2}|[0-9a-f]{32}|[0-9a-f]{40}|[0-9a-f]{64})"
)


def _key(pattern: str, *, holding: str = "") -> _Finder:
    """A finder of keys by a pattern. Its first group, if it has one, is the key, and the rest is context."""
    compiled = re.compile(pattern)
    group = min(compiled.groups, 1)

    def find(text: str) -> Iterator[_Span]:
        for match in compiled.finditer(text):
            key = match[group]
            if holding in key and not _PLACEHOLDER.search(key, 0, _HEAD) and not _IDENTIFIER.fullmatch(key):
                yield match.span(group)

    return find


def _labelled(label: str, value: str) -> _Finder:
    """A finder of keys that only their label tells from a hash. The patterns meet lower-case text."""
    find = _key(rf"(?:{label})[\s\"'`*:=(,>\\“”‘’\]]{{1,12}}+({value})")
    # Only "İ" changes length in lower case.
    return lambda text: find(text.replace("İ", "I").lower())


# password   ****   $TOKEN   {password}   %s   DB_PASSWORD
_PASSWORD_PLACEHOLDER = (
    r"(?i:(?:my|your)?[-_]?(?:pass(?:w(?:or)?d)?|pwd?|token|secret|redacted))|[*xX.•]{1,80}+"
    r"|\$\{?[A-Za-z_]{1,80}+\}?|\$?[{(][^\s/@]{1,80}[})]|%s|%\w{1,80}+%|%\(\w{1,80}+\)s"
    r"|[A-Z_]{0,40}(?:PASSWORD|TOKEN|KEY|SECRET)"
)
# scheme://user:password@host, but not http://localhost:80?to=me@example.org or docker://python:3@sha256:
_URL_PASSWORD = re.compile(
    r"://[^\s:/\"'<>\[\]]{0,128}+:"
    rf"(?!(?:{_PASSWORD_PLACEHOLDER})@[^\s/@]{{0,256}}+(?!@)|\d{{2,5}}[?#,;)\]])"
    r"([^\s/\"'<>`]{1,256})@(?!sha256:)[\w\[<{$]"
)


def _url_passwords(text: str) -> list[_Span]:
    return [match.span(1) for match in _URL_PASSWORD.finditer(text)]


# Editors turn runs of hyphens into dashes.
_PEM_MARKER = re.compile(r"(BEGIN|END) (?:[A-Z0-9]{2,9} ){0,2}PRIVATE KEY(?: BLOCK)?[-–—]{0,5}")
_PEM_DASHES = "-–—"
# Between two lines of a key: a line break or its escape, indentation, quotes, a blockquote's mark.
_PEM_GAP = r"(?>(?:\\{1,2}[nr]|<br>|[\s\"'>,│|]){0,80})"
_PEM_HEADER = r"(?:Proc-Type: \S{1,20}?ED|DEK-Info: [-\w]{1,20},\w{1,32}|(?:Version|Comment): [^\n\\]{0,80})"
# The last line may be short. It is told from a word by holding what a word does not.
_PEM_LAST_LINE = r"(?=[A-Za-z0-9+/=]{0,19}(?:[\d+/=]|[a-z][A-Z]))[A-Za-z0-9+/=]{1,19}+"
_PEM_BODY = re.compile(
    rf"(?:{_PEM_GAP}{_PEM_HEADER}){{0,3}}"
    rf"(?>(?:{_PEM_GAP}[A-Za-z0-9+/=]{{20,}}+)+)(?:{_PEM_GAP}{_PEM_LAST_LINE})?"
)
# The same, backwards from the end marker, for a key whose head was cut off.
_PEM_BODY_REVERSED = re.compile(
    r"(?>(?:[nr]\\|[\s\"'>]){0,80})[A-Za-z0-9+/=]{0,80}+"
    r"(?>(?:[\s\"'>\\]{1,80}+[A-Za-z0-9+/=]{60,80}+)+)"
)
_PEM_LINE = re.compile(r"[A-Za-z0-9+/]{40}")
_LONGEST_PEM = 16_000


def _private_keys(text: str) -> Iterator[_Span]:
    markers = list(_PEM_MARKER.finditer(text))
    done = 0
    for marker, following in zip(markers, [*markers[1:], None], strict=False):
        if marker.start() < done:
            continue
        lead = text[max(done, marker.start() - 5) : marker.start()]
        start = marker.start() - (len(lead) - len(lead.rstrip(_PEM_DASHES)))
        if marker[1] == "BEGIN":
            if end := _end_of_key(text, marker, following):
                yield start, end
            done = end or marker.end()
            continue
        if body := _PEM_BODY_REVERSED.match(text[max(done, start - _LONGEST_PEM) : start][::-1]):
            yield start - body.end(), marker.end()
        done = marker.end()


def _end_of_key(text: str, begin: re.Match[str], following: re.Match[str] | None) -> int | None:
    """Where the key that begins here ends, or None if the marker is only being talked about."""
    # Between two markers anything goes, since a log may have put its prefix on every line.
    is_closed = following and following[1] == "END" and following.start() - begin.end() <= _LONGEST_PEM
    if following and is_closed and _PEM_LINE.search(text, begin.end(), following.start()):
        return following.end()
    body = _PEM_BODY.match(text, begin.end(), following.start() if following else len(text))
    return body.end() if body else None


# Not the end of "task-", "disk-" or "dusk-".
_OPENAI_KEY = r"sk-(?<![aeiou]sk-)(?:(?:proj|svcacct|admin|None)-[A-Za-z0-9_-]{40,}|[A-Za-z0-9]{48,})"
# Base64 is full of lookalikes, so an id must stand alone, or after %3D, \n or the end of a colour code.
_AWS_KEY_ID = (
    r"A(?:KIA|SIA|BIA|CCA)(?:(?<![A-Za-z0-9+]....)|(?<=%[23][0-9A-F]....)|(?<=\\n....)|(?<=\dm....))"
    r"[A-Z0-9]{16}(?![A-Za-z0-9+])"
)
# Exactly this long. A note left by an earlier pass does not end one, or a second pass would find more.
_AWS_SECRET = r"[A-Za-z0-9/+]{40}(?![A-Za-z0-9/+=]|\[[r\n])"
_HEX_KEY = r"[0-9a-f]{40,}"
# WANDB_API_KEY   wandb login --relogin   wandb.login(key   the line in .netrc
_WANDB_LABEL = (
    r"w(?:andb|&b)(?:[-_. ]?(?:api[-_ ]?)?(?:key|token)(?: is)?|[ .]login(?: --\w{1,12}|\( ?key)?"
    r"|\.ai\s{1,9}login \w{1,40}\s{1,9}password|\.api\(api_key"
    r"|: paste an api key[^:\n]{0,80})"
)

# An earlier rule wins, so that a token in a URL is named for what it is.
_RULES: tuple[tuple[SecretKind, _Finder], ...] = (
    (PRIVATE_KEY, _private_keys),
    (UNSTUCK, _key(r"unstuck_[0-9a-f]{8}_[A-Za-z0-9]{40,}")),
    (ANTHROPIC, _key(r"sk-ant-[a-z]{2,8}\d\d-[A-Za-z0-9_-]{20,}")),
    (GITHUB, _key(r"g(?:h[pousr]_[A-Za-z0-9]{36,}|ithub_pat_[A-Za-z0-9]{22}_[A-Za-z0-9]{20,})")),
    (GITHUB, _labelled(r"g(?:ithub|h)_(?:access_|api_)?token", _HEX_KEY)),
    (GITHUB, _key(r"://([0-9a-f]{40})(?::x-oauth-basic)?@github\.com")),
    (WANDB, _key(r"wandb_v1_[A-Za-z0-9_]{40,}")),
    (WANDB, _key(r"local-[0-9a-f]{40,}")),
    (WANDB, _labelled(_WANDB_LABEL, _HEX_KEY)),
    (OPENAI, _key(_OPENAI_KEY)),
    (OPENAI, _key(r"sk-[A-Za-z0-9_-]{40,}", holding="T3BlbkFJ")),
    (HUGGING_FACE, _key(r"api_org_[A-Za-z0-9]{34,}")),
    (HUGGING_FACE, _key(r"hf_(?:oauth_[A-Za-z0-9._-]{30,}|[A-Za-z0-9]{30,})")),
    (AWS_SESSION, _labelled(r"se(?:ssion|curity)[-_ ]?token", r"[a-z0-9/+=%]{100,}")),
    (AWS_SECRET, _labelled(r"secret(?:[-_. ]?access)?(?:[-_. ]?key)?(?: \[none)?", _AWS_SECRET)),
    # A secret needs no label next to its id, as in the credentials file that AWS hands out.
    (AWS_SECRET, _key(rf"{_AWS_KEY_ID}[\s\"',:;]{{1,12}}+({_AWS_SECRET})")),
    (AWS_KEY_ID, _key(_AWS_KEY_ID)),
    (URL_PASSWORD, _url_passwords),
)


def make_storable(text: str) -> str:
    """Replace what PostgreSQL and UTF-8 cannot hold, NULs and lone surrogates, with U+FFFD."""
    return _SURROGATE.sub("\ufffd", text.replace("\0", "\ufffd"))


def redact(text: str) -> Redacted:
    """Replace each secret with a note of its kind, and change nothing else but unstorable characters."""
    text = make_storable(text)
    pieces = _DECORATION.split(text)
    found = _find_secrets("".join(pieces[::2]))
    if not found:
        return Redacted(text, ())
    locate = _locator(pieces)
    output = []
    position = 0
    for start, end, kind in found:
        output += [text[position : locate(start)], f"[redacted {kind.name}]"]
        position = locate(end - 1) + 1
    output.append(text[position:])
    return Redacted("".join(output), tuple({kind.name: kind for _, _, kind in found}.values()))


def _find_secrets(text: str) -> list[tuple[int, int, SecretKind]]:
    found = []
    for kind, find in _RULES:
        if spans := list(find(text)):
            found += [(start, end, kind) for start, end in spans]
            text = _blank(text, spans)
    return sorted(found, key=lambda secret: secret[0])


def _blank(text: str, spans: list[_Span]) -> str:
    """Hide spans from later rules, behind something that fits no key and keeps every offset."""
    output = []
    position = 0
    for start, end in spans:
        output += [text[position:start], "[".ljust(end - start, "\n")]
        position = end
    output.append(text[position:])
    return "".join(output)


def _locator(pieces: list[str]) -> Callable[[int], int]:
    """Maps an offset in the undecorated text to the original. Pieces are text and decoration by turns."""
    if len(pieces) == 1:
        return lambda offset: offset
    ends = list(accumulate(map(len, pieces[::2])))
    skipped = [0, *accumulate(map(len, pieces[1::2]))]
    return lambda offset: offset + skipped[bisect_right(ends, offset)]
