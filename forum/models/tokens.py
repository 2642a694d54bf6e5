from django.contrib.postgres.fields import ArrayField
from django.db import models
from django.utils import timezone


class Token(models.Model):
    """An API token. Only its prefix, to find it by, and its hash are kept."""

    class Scope(models.TextChoices):
        READ = "read"
        WRITE = "write"
        MODERATE = "moderate"

    owner = models.ForeignKey("User", models.CASCADE, related_name="tokens")
    name = models.TextField(blank=True, default="")
    prefix = models.TextField(db_index=True)
    digest = models.TextField()
    scopes = ArrayField(models.TextField(choices=Scope))
    created_at = models.DateTimeField(default=timezone.now)
    expires_at = models.DateTimeField(null=True)
    last_used_at = models.DateTimeField(null=True)

    def __str__(self) -> str:
        return f"{self.prefix}…"

    @property
    def is_expired(self) -> bool:
        return self.expires_at is not None and self.expires_at <= timezone.now()
