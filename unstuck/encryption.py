"""For secrets that the forum has to read back, and so cannot hash. The database alone does not reveal them.

Whatever is stored this way also belongs in `reencrypting.py`, or a change of the secret key loses it.
"""

from base64 import urlsafe_b64encode

from cryptography.fernet import Fernet, InvalidToken, MultiFernet
from django.conf import settings
from django.utils.crypto import salted_hmac

PREFIX = "fernet:"


class KeyLost(Exception):
    """It was encrypted under a secret key that this process does not have."""


def encrypt(text: str) -> str:
    return PREFIX + _cipher(settings.SECRET_KEY).encrypt(text.encode()).decode()


def decrypt(stored: str) -> str:
    """Text that was never encrypted, such as an empty field, comes back as it is."""
    if not stored.startswith(PREFIX):
        return stored
    ciphers = MultiFernet(_cipher(key) for key in (settings.SECRET_KEY, *settings.OLD_SECRET_KEYS))
    try:
        return ciphers.decrypt(stored.removeprefix(PREFIX)).decode()
    except InvalidToken:
        raise KeyLost from None


def is_under_present_key(stored: str) -> bool:
    try:
        _cipher(settings.SECRET_KEY).decrypt(stored.removeprefix(PREFIX))
    except InvalidToken:
        return False
    return True


def _cipher(key: str) -> Fernet:
    return Fernet(urlsafe_b64encode(salted_hmac("stored secrets", "", key, algorithm="sha256").digest()))
