"""`unstuck login` and `unstuck logout`."""

import getpass
import os
import sys

from unstuck.cli.client import call
from unstuck.cli.credentials import FORUM_VARIABLE, Login, clean_token, clean_url, login_path, store_login
from unstuck.cli.inputs import is_typing
from unstuck.cli.options import parser_for
from unstuck.cli.screen import YELLOW, one_line, tell
from unstuck.home import SetupError

TOKENS_PAGE = "/accounts/tokens/"
DESCRIPTION = """\
Connect `unstuck run`, `ask` and `search` to a forum. It asks for an API token,
checks it, and stores it where only you can read it."""
EXAMPLES = """\
  unstuck login https://forum.example.org
  unstuck login https://forum.example.org < token.txt

In CI, set UNSTUCK_FORUM and UNSTUCK_FORUM_TOKEN instead."""


def login(arguments: list[str]) -> None:
    parser = parser_for("login", DESCRIPTION, EXAMPLES)
    parser.add_argument("url", metavar="URL", help="the forum's address")
    forum = Login(clean_url(parser.parse_args(arguments).url))
    if forum.url.startswith("http://") and not forum.is_local:
        tell("This address is not https://, so the token will cross the network unencrypted.", YELLOW)

    given = Login(forum.url, _read_token(forum.url))
    name, can_write = call(given, "me/", read=lambda me: (str(me["username"]), bool(me["can_write"])))
    store_login(given)
    tell(f"Logged in to {given.url} as {one_line(name)}. The token is in {login_path()}.")
    if not can_write:
        tell("It can search but not ask: it lacks the write scope, or the account is suspended.", YELLOW)
    _mention_variable()


def logout(arguments: list[str]) -> None:
    parser_for("logout", "Forget the stored forum and token.", "  unstuck logout").parse_args(arguments)
    try:
        login_path().unlink()
    except FileNotFoundError:
        tell("You were not logged in.")
    except OSError as error:
        raise SetupError(f"Cannot remove {login_path()}: {error.strerror}.") from error
    else:
        tell("Logged out. The token itself works until you revoke it on the site.")
    _mention_variable()


def _read_token(url: str) -> str:
    try:
        if is_typing():
            tell(f"Make a token at {url}{TOKENS_PAGE} and paste it here.")
            token = getpass.getpass("Token (not shown): ")
        else:
            token = sys.stdin.buffer.readline().decode("utf-8-sig", "replace") if sys.stdin else ""
    except EOFError:
        token = ""
    if not token.strip():
        raise SetupError(f"No token was given. Make one at {url}{TOKENS_PAGE}")
    return clean_token(token)


def _mention_variable() -> None:
    if os.environ.get(FORUM_VARIABLE):
        tell(f"{FORUM_VARIABLE} is set here, and comes before a stored login.", YELLOW)
