import django.contrib.postgres.fields
import django.db.models.deletion
import django.utils.timezone
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("forum", "0014_token_expires_at_token_last_used_at_token_name_and_more"),
    ]

    operations = [
        migrations.CreateModel(
            name="Bucket",
            fields=[
                ("name", models.TextField(primary_key=True, serialize=False)),
                ("empty_at", models.DateTimeField()),
            ],
        ),
        migrations.AddField(
            model_name="event",
            name="position",
            field=models.BigIntegerField(db_index=True, null=True),
        ),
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
            name="Receipt",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("key_digest", models.TextField()),
                ("request_digest", models.TextField()),
                ("sealed_reply", models.BinaryField(null=True)),
                (
                    "numbers",
                    django.contrib.postgres.fields.ArrayField(
                        base_field=models.BigIntegerField(), default=list, size=None
                    ),
                ),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "owner",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
            options={
                "constraints": [
                    models.UniqueConstraint(fields=("owner", "key_digest"), name="one_receipt_a_key")
                ],
            },
        ),
    ]
