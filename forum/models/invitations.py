from django.db import models
from django.utils import timezone


class Invitation(models.Model):
    """Lets one person sign up. Only its key's hash is kept, and the row goes when it is used or revoked."""

    digest = models.TextField(unique=True)
    email = models.EmailField(blank=True)  # where it was mailed, and so the address of the account it makes
    note = models.TextField(blank=True)
    inviter = models.ForeignKey(
        "User", models.CASCADE, null=True, related_name="invitations"
    )  # or the operator
    created_at = models.DateTimeField(default=timezone.now)
    expires_at = models.DateTimeField()

    def __str__(self) -> str:
        return self.email or self.note or "A link"
