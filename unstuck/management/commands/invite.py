from argparse import ArgumentParser
from typing import Any

from django.core.exceptions import ValidationError
from django.core.management import BaseCommand, CommandError
from django.core.validators import validate_email

from forum.actions.inviting import MOST_DAYS, USUAL_DAYS, open_invitations, revoke_invitation
from pastes.secrets import make_storable
from unstuck.cli.screen import one_line
from unstuck.signing_in.invitations import invite


class Command(BaseCommand):
    help = "Print a link that lets one person sign up. With an address, mail it there too."

    def add_arguments(self, parser: ArgumentParser) -> None:
        what = parser.add_mutually_exclusive_group()
        what.add_argument("address", nargs="?", help="where to mail it; the account gets this address")
        what.add_argument("--list", action="store_true", help="list the open invitations instead")
        what.add_argument("--revoke", type=int, metavar="ID", help="revoke one instead")
        parser.add_argument("--note", default="", help="who it is for; only moderators see this")
        parser.add_argument(
            "--days", type=int, default=USUAL_DAYS, help="expire after this many days (default: %(default)s)"
        )

    def handle(self, *, address: str | None, revoke: int | None, note: str, days: int, **options: Any) -> str:
        if not 1 <= days <= MOST_DAYS:
            raise CommandError(f"--days takes from 1 to {MOST_DAYS}.")
        if options["list"]:
            return "\n".join(
                f"{each.pk}\tuntil {each.expires_at:%Y-%m-%d %H:%M} UTC\t{one_line(str(each))}"
                for each in open_invitations().order_by("pk")
            )
        try:
            if revoke is not None:
                revoke_invitation(actor=None, invitation_id=revoke)
                return f"Invitation {revoke} is revoked."
            if address is not None:
                validate_email(address)
            return invite(actor=None, email=address or "", note=make_storable(note), days=days)
        except ValidationError as error:
            raise CommandError(" ".join(error.messages)) from error
