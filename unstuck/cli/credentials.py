"""Which forum the terminal commands talk to, and with what token."""

import json
import os
import re
from dataclasses import dataclass, field
from pathlib import Path
from urllib.parse import urlsplit

from pastes.secrets import redact
from unstuck.cli.files import user_folder, write_privately
from unstuck.home import SetupError

FORUM_VARIABLE, TOKEN_VARIABLE = "UNSTUCK_FORUM", "UNSTUCK_FORUM_TOKEN"
HOW_TO_LOG_IN = (
    f"Run `unstuck login https://forum.example.org` or, in CI, set {FORUM_VARIABLE} and {TOKEN_VARIABLE}."
)
LOOPBACK = re.compile(r"localhost|127(?:\.\d+){3}|::1")


@dataclass(frozen=True, slots=True)
class Login:
    url: str
    token: str = field(default="", repr=False)  # reading needs none

    @property
    def is_local(self) -> bool:
        return bool(LOOPBACK.fullmatch(urlsplit(self.url).hostname or ""))


def find_login() -> Login | None:
    """A stored token goes only to the forum that it was stored for."""
    url, token = os.environ.get(FORUM_VARIABLE), os.environ.get(TOKEN_VARIABLE)
    if url and token:
        return Login(clean_url(url), clean_token(token))
    if token:
        raise SetupError(f"{TOKEN_VARIABLE} is set, but not {FORUM_VARIABLE}, the forum that it is for.")
    stored = stored_login()
    if not url or (stored and stored.url == clean_url(url)):
        return stored
    return Login(clean_url(url))


def require_login(*, to_post: bool = False) -> Login:
    login = find_login()
    if login is None:
        raise SetupError(f"No forum is configured. {HOW_TO_LOG_IN}")
    if to_post and not login.token:
        raise SetupError(f"Posting needs a token. Run `unstuck login {login.url}`, or set {TOKEN_VARIABLE}.")
    return login


def login_path() -> Path:
    return user_folder("XDG_CONFIG_HOME", ".config") / "login.json"


def stored_login() -> Login | None:
    try:
        stored = json.loads(login_path().read_bytes())
        return Login(clean_url(stored["url"]), clean_token(stored["token"]))
    except (FileNotFoundError, NotADirectoryError):
        return None
    except (OSError, ValueError, LookupError, TypeError, AttributeError) as error:
        raise SetupError(f"Cannot read {login_path()}. Run `unstuck login URL` to replace it.") from error


def store_login(login: Login) -> None:
    try:
        write_privately(login_path(), json.dumps({"url": login.url, "token": login.token}) + "\n")
    except OSError as error:
        raise SetupError(f"Cannot write {login_path()}: {error.strerror}.") from error


def clean_url(text: str) -> str:
    text = text.strip()
    if "://" not in text:
        text = f"{'http' if LOOPBACK.fullmatch(re.split('[:/]', text)[0]) else 'https'}://{text}"
    address = re.fullmatch(
        r"(https?://(?:[\w.-]+|\[[\da-f:]+\])(?::\d{1,5})?)((?:/[\w.~%-]*)*)", text, re.IGNORECASE | re.ASCII
    )
    if address is None or redact(text).kinds:  # not quoted, since it may be a token or hold a password
        raise SetupError("A forum's address looks like https://forum.example.org, with no password or query.")
    return address[1].lower() + address[2].rstrip("/").removesuffix("/api/v1")


def clean_token(text: str) -> str:
    if not re.fullmatch(r"[!-~]+", text.strip()):
        raise SetupError("That is not a token. A token is one word, and starts with unstuck_.")
    return text.strip()
