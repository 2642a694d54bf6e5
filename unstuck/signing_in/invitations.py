"""An invitation's link and mail."""

import logging

from django.conf import settings
from django.core.exceptions import ValidationError
from django.core.mail import send_mail
from django.db import transaction
from django.template.loader import render_to_string
from django.urls import reverse

from forum.actions.inviting import make_invitation
from forum.models import User
from unstuck.signing_in.addresses import drop_unfinished_sign_up

logger = logging.getLogger(__name__)


@transaction.atomic
def invite(*, actor: User | None, email: str, note: str, days: int) -> str:
    """Returns the link. With an address it is mailed, and whoever has it counts as owning that address."""
    drop_unfinished_sign_up(email)
    invitation, key = make_invitation(actor=actor, email=email, note=note, days=days)
    link = settings.SITE_URL + reverse("invitation", args=[key])
    if email:
        body = render_to_string("account/email/invitation.txt", {"invitation": invitation, "link": link})
        try:
            send_mail(f"{settings.ACCOUNT_EMAIL_SUBJECT_PREFIX}You are invited", body, None, [email])
        except OSError as error:
            logger.exception("The mail server did not take an invitation")
            raise ValidationError("The mail could not be sent, so no invitation was made.") from error
    return link
