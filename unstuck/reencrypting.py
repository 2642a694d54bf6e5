"""Brings every stored secret under the present secret key, and finds those whose key is lost."""

from contextlib import suppress

from allauth.mfa.models import Authenticator
from django.db import transaction

from unstuck.encryption import KeyLost, decrypt, encrypt, is_under_present_key
from unstuck.webhooks.models import Webhook

FACTOR_FIELDS = {"secret", "seed"}  # of an authenticator app, and of recovery codes
WEBHOOK_FIELDS = ("secret", "previous_secret")
SHOWN = 5
REMEDY = (
    "Give that key in UNSTUCK_OLD_SECRET_KEY, and restart; an earlier backup holds it. If it is gone, run "
    "`unstuck member reset-mfa NAME` for each member, and rotate each webhook's secret."
)


@transaction.atomic
def reencrypt_secrets() -> None:
    """Locks their rows. One that cannot be read stays as it is, since its key may turn up."""
    for factor in Authenticator.objects.select_for_update():
        renewed = _renew({name: factor.data[name] for name in FACTOR_FIELDS & factor.data.keys()})
        if renewed:
            Authenticator.objects.filter(pk=factor.pk).update(data=factor.data | renewed)
    for webhook in Webhook.objects.select_for_update(no_key=True):
        renewed = _renew({name: getattr(webhook, name) for name in WEBHOOK_FIELDS})
        if renewed:
            Webhook.objects.filter(pk=webhook.pk).update(**renewed)


def describe_lost_secrets() -> str:
    """Empty if every one can be read."""
    apps = Authenticator.objects.filter(type=Authenticator.Type.TOTP).select_related("user").order_by("pk")
    lost = [f"{app.user.username}'s second factor" for app in apps if _is_lost(app.data["secret"])]
    lost += [
        f"webhook {each.pk}'s secret" for each in Webhook.objects.order_by("pk") if _is_lost(each.secret)
    ]
    if not lost:
        return ""
    others = f", and {len(lost) - SHOWN:,} more" if len(lost) > SHOWN else ""
    return f"Encrypted under another secret key, and so unreadable: {', '.join(lost[:SHOWN])}{others}."


def _renew(secrets: dict[str, str]) -> dict[str, str]:
    renewed = {}
    for name, stored in secrets.items():
        if stored and not is_under_present_key(stored):
            with suppress(KeyLost):
                renewed[name] = encrypt(decrypt(stored))
    return renewed


def _is_lost(stored: str) -> bool:
    try:
        decrypt(stored)
    except KeyLost:
        return True
    return False
