from argparse import ArgumentParser, ArgumentTypeError
from typing import Any

from django.core.exceptions import ValidationError
from django.core.management import BaseCommand, CommandError

from forum.actions.tokens import LONGEST_LIFE_DAYS, issue_token_by_name, revoke_tokens
from forum.models import Token


class Command(BaseCommand):
    help = "Print a new API token for an account, which is made as a bot if it is missing."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("name", help="the account's username")
        parser.add_argument(
            "--scopes",
            type=scopes,
            default="read,write",
            help="any of read, write and moderate, with commas between (default: %(default)s)",
        )
        parser.add_argument(
            "--owner", metavar="USERNAME", help="the member who answers for the bot (default: the operator)"
        )
        parser.add_argument("--days", type=days, help="expire after this many days (default: never)")
        parser.add_argument("--revoke", action="store_true", help="revoke all of its tokens instead")

    def handle(
        self,
        *,
        name: str,
        scopes: set[str],
        owner: str | None,
        days: int | None,
        revoke: bool,
        **options: Any,
    ) -> str:
        try:
            if revoke:
                return f"Tokens revoked: {revoke_tokens(name=name)}"
            return issue_token_by_name(name=name, scopes=scopes, bot_owner=owner, days=days)
        except ValidationError as error:
            raise CommandError(" ".join(error.messages)) from error


def scopes(text: str) -> set[str]:
    names = {name.strip() for name in text.split(",")}
    if not names <= set(Token.Scope.values):
        raise ArgumentTypeError(f"the scopes are {', '.join(Token.Scope.values)}")
    return names


def days(text: str) -> int:
    if not 1 <= int(text) <= LONGEST_LIFE_DAYS:
        raise ArgumentTypeError(f"give from 1 to {LONGEST_LIFE_DAYS} days")
    return int(text)
