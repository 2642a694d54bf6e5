from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("forum", "0012_remove_notification_told_of_a_post_once_and_more"),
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
    ]
