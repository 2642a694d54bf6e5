from django.db import models
from django.utils import timezone

# The kinds that members and the forum do all day. The audit log shows every other, a new one included.
ROUTINE = ["asked", "answered", "commented", "voted", "triaged", "judged", "swept"]


class Event(models.Model):
    """Something that happened, written in the transaction that made it happen. Holds no post's text."""

    class Kind(models.TextChoices):
        ASKED = "asked"
        ANSWERED = "answered"
        COMMENTED = "commented"
        EDITED = "edited"
        DELETED = "deleted"
        RESTORED = "restored"
        VOTED = "voted"
        ACCEPTED = "accepted"
        UNACCEPTED = "unaccepted"
        TRIAGED = "triaged"
        CORRECTED = "corrected"
        JUDGED = "judged"
        MERGED = "merged"
        UNMERGED = "unmerged"
        DUPLICATE_SUGGESTED = "duplicate_suggested"
        DUPLICATE_REJECTED = "duplicate_rejected"
        DUPLICATE_REOPENED = "duplicate_reopened"
        RETAGGED = "retagged"
        TAG_EDITED = "tag_edited"
        TAG_RENAMED = "tag_renamed"
        TAGS_MERGED = "tags_merged"
        SYNONYM_ADDED = "synonym_added"
        SYNONYM_REMOVED = "synonym_removed"
        DIAGNOSIS_CHANGED = "diagnosis_changed"
        CAUSE_TAUGHT = "cause_taught"
        CAUSE_EDITED = "cause_edited"
        CAUSE_RETIRED = "cause_retired"
        FLAGGED = "flagged"
        FLAG_RESOLVED = "flag_resolved"
        HIDDEN = "hidden"
        CLOSED = "closed"
        REOPENED = "reopened"
        LOCKED = "locked"
        UNLOCKED = "unlocked"
        SUSPENDED = "suspended"
        REINSTATED = "reinstated"
        SPAM_REMOVED = "spam_removed"
        SPAM_RESTORED = "spam_restored"
        SWEPT = "swept"  # one post of many that went or came back with their author; `change` says which
        PURGED = "purged"
        IMAGE_REMOVED = "image_removed"
        ACCOUNT_DELETED = "account_deleted"
        INVITED = "invited"
        INVITATION_REVOKED = "invitation_revoked"
        INVITATION_ACCEPTED = "invitation_accepted"
        DEACTIVATED = "deactivated"
        REACTIVATED = "reactivated"
        EMAIL_VERIFIED = "email_verified"  # by the operator
        MFA_RESET = "mfa_reset"
        IMPORTED = "imported"
        ROLE_GRANTED = "role_granted"
        TOKEN_ISSUED = "token_issued"
        TOKENS_REVOKED = "tokens_revoked"
        BOT_CREATED = "bot_created"
        WEBHOOK_CHANGED = "webhook_changed"

    kind = models.TextField(choices=Kind)
    actor = models.ForeignKey("User", models.PROTECT, null=True, related_name="+")
    question = models.ForeignKey("Question", models.CASCADE, null=True, related_name="events")
    post = models.ForeignKey("Post", models.CASCADE, null=True, related_name="events")
    reason = models.TextField(blank=True)  # as the actor gave it, with secrets taken out
    details = models.JSONField(default=dict)
    created_at = models.DateTimeField(default=timezone.now)
    position = models.BigIntegerField(null=True, db_index=True)  # in the feed; see forum.changes

    class Meta:
        indexes = [
            models.Index(fields=["actor", "kind", "created_at"], name="events_by_actor"),
            models.Index(fields=["kind", "-id"], name="events_by_kind"),
            models.Index(fields=["-id"], condition=~models.Q(kind__in=ROUTINE), name="notable_events"),
            models.Index(
                models.F("details__user"),
                condition=models.Q(details__has_key="user"),
                name="events_by_member",
            ),
        ]

    def __str__(self) -> str:
        return f"{self.kind} at {self.created_at:%Y-%m-%d %H:%M}"
