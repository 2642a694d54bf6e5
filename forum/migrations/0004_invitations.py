import django.db.models.deletion
import django.utils.timezone
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("forum", "0003_own_choices"),
    ]

    operations = [
        migrations.AlterField(
            model_name="event",
            name="kind",
            field=models.TextField(
                choices=[
                    ("asked", "Asked"),
                    ("answered", "Answered"),
                    ("commented", "Commented"),
                    ("edited", "Edited"),
                    ("deleted", "Deleted"),
                    ("restored", "Restored"),
                    ("voted", "Voted"),
                    ("accepted", "Accepted"),
                    ("unaccepted", "Unaccepted"),
                    ("triaged", "Triaged"),
                    ("corrected", "Corrected"),
                    ("judged", "Judged"),
                    ("merged", "Merged"),
                    ("unmerged", "Unmerged"),
                    ("duplicate_suggested", "Duplicate Suggested"),
                    ("duplicate_rejected", "Duplicate Rejected"),
                    ("duplicate_reopened", "Duplicate Reopened"),
                    ("retagged", "Retagged"),
                    ("tag_edited", "Tag Edited"),
                    ("tag_renamed", "Tag Renamed"),
                    ("tags_merged", "Tags Merged"),
                    ("synonym_added", "Synonym Added"),
                    ("synonym_removed", "Synonym Removed"),
                    ("diagnosis_changed", "Diagnosis Changed"),
                    ("cause_taught", "Cause Taught"),
                    ("cause_edited", "Cause Edited"),
                    ("cause_retired", "Cause Retired"),
                    ("flagged", "Flagged"),
                    ("flag_resolved", "Flag Resolved"),
                    ("hidden", "Hidden"),
                    ("closed", "Closed"),
                    ("reopened", "Reopened"),
                    ("locked", "Locked"),
                    ("unlocked", "Unlocked"),
                    ("suspended", "Suspended"),
                    ("reinstated", "Reinstated"),
                    ("spam_removed", "Spam Removed"),
                    ("spam_restored", "Spam Restored"),
                    ("swept", "Swept"),
                    ("purged", "Purged"),
                    ("image_removed", "Image Removed"),
                    ("account_deleted", "Account Deleted"),
                    ("invited", "Invited"),
                    ("invitation_revoked", "Invitation Revoked"),
                    ("invitation_accepted", "Invitation Accepted"),
                    ("deactivated", "Deactivated"),
                    ("reactivated", "Reactivated"),
                    ("email_verified", "Email Verified"),
                    ("mfa_reset", "Mfa Reset"),
                    ("imported", "Imported"),
                    ("role_granted", "Role Granted"),
                    ("token_issued", "Token Issued"),
                    ("tokens_revoked", "Tokens Revoked"),
                    ("bot_created", "Bot Created"),
                    ("webhook_changed", "Webhook Changed"),
                ]
            ),
        ),
        migrations.CreateModel(
            name="Invitation",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("digest", models.TextField(unique=True)),
                ("email", models.EmailField(blank=True, max_length=254)),
                ("note", models.TextField(blank=True)),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("expires_at", models.DateTimeField()),
                (
                    "inviter",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="invitations",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
        ),
    ]
