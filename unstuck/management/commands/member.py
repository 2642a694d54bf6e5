from argparse import ArgumentParser
from collections.abc import Callable
from functools import partial
from typing import Any

from django.core.exceptions import ValidationError
from django.core.management import BaseCommand, CommandError

from forum.models import User
from pastes.secrets import make_storable
from unstuck.signing_in.deactivating import deactivate_member, reactivate_member
from unstuck.signing_in.recovery import vouch_for_address
from unstuck.signing_in.second_factor import reset_second_factor

ACTIONS: dict[str, tuple[Callable[..., None], str]] = {
    "deactivate": (partial(deactivate_member, actor=None), "is shut out, with their tokens and bots"),
    "reactivate": (partial(reactivate_member, actor=None), "can sign in again"),
    "reset-mfa": (reset_second_factor, "is signed out, and has no second factor now"),
    "verify-email": (vouch_for_address, "has a verified address now"),
}


class Command(BaseCommand):
    help = "Shut a member out or let them back, remove a lost second factor, or vouch for their address."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("action", choices=ACTIONS)
        parser.add_argument("name", help="the member's username")

    def handle(self, *, action: str, name: str, **options: Any) -> str:
        member = User.objects.filter(kind=User.Kind.PERSON, username__iexact=make_storable(name)).first()
        if member is None:
            raise CommandError(f"There is no person named {name!r}.")
        act, outcome = ACTIONS[action]
        try:
            act(member=member)
        except ValidationError as error:
            raise CommandError(" ".join(error.messages)) from error
        return f"{member.username} {outcome}."
