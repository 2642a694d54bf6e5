import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("forum", "0001_initial"),
    ]

    operations = [
        migrations.AddField(
            model_name="event",
            name="reason",
            field=models.TextField(blank=True),
        ),
        migrations.AddField(
            model_name="question",
            name="closed_at",
            field=models.DateTimeField(null=True),
        ),
        migrations.AddField(
            model_name="question",
            name="closed_reason",
            field=models.TextField(blank=True),
        ),
        migrations.AddField(
            model_name="question",
            name="duplicate_of",
            field=models.ForeignKey(
                null=True, on_delete=django.db.models.deletion.SET_NULL, related_name="+", to="forum.question"
            ),
        ),
        migrations.AddField(
            model_name="question",
            name="duplicate_of_source_id",
            field=models.TextField(blank=True),
        ),
        migrations.AddField(
            model_name="question",
            name="locked_at",
            field=models.DateTimeField(null=True),
        ),
        migrations.AddField(
            model_name="question",
            name="merged_root",
            field=models.ForeignKey(
                null=True,
                on_delete=django.db.models.deletion.PROTECT,
                related_name="merged_questions",
                to="forum.question",
            ),
        ),
        migrations.AddField(
            model_name="user",
            name="reputation",
            field=models.IntegerField(default=0),
        ),
        migrations.AddField(
            model_name="user",
            name="suspended_until",
            field=models.DateTimeField(blank=True, null=True),
        ),
        migrations.AddField(
            model_name="user",
            name="unread",
            field=models.PositiveIntegerField(default=0),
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
                    ("purged", "Purged"),
                    ("account_deleted", "Account Deleted"),
                    ("imported", "Imported"),
                    ("role_granted", "Role Granted"),
                    ("token_issued", "Token Issued"),
                    ("tokens_revoked", "Tokens Revoked"),
                ]
            ),
        ),
        migrations.AlterField(
            model_name="question",
            name="accepted_answer",
            field=models.ForeignKey(
                null=True, on_delete=django.db.models.deletion.SET_NULL, related_name="+", to="forum.post"
            ),
        ),
        migrations.AlterField(
            model_name="user",
            name="kind",
            field=models.TextField(
                choices=[
                    ("person", "Person"),
                    ("bot", "Bot"),
                    ("imported", "Imported"),
                    ("deleted", "Deleted"),
                ],
                default="person",
            ),
        ),
    ]
