"""Tokens and invitations are kept only as hashes of their keys."""

import hashlib


def digest_of(key: str) -> str:
    """A key is long and random, so a fast hash is as safe as a slow one."""
    return hashlib.sha256(key.encode()).hexdigest()
