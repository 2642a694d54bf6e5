import uuid

import django.contrib.postgres.fields
import django.db.models.deletion
import django.utils.timezone
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("forum", "0001_initial"),
    ]

    operations = [
        migrations.CreateModel(
            name="Bucket",
            fields=[
                ("name", models.TextField(primary_key=True, serialize=False)),
                ("empty_at", models.DateTimeField()),
            ],
        ),
        migrations.CreateModel(
            name="Errand",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("task", models.TextField()),
                ("due_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("attempts", models.PositiveIntegerField(default=0)),
            ],
        ),
        migrations.CreateModel(
            name="Flag",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "kind",
                    models.TextField(
                        choices=[
                            ("spam", "Spam"),
                            ("abuse", "Abuse"),
                            ("secret", "Leaked secret"),
                            ("other", "Something else"),
                        ]
                    ),
                ),
                ("note", models.TextField(blank=True)),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "outcome",
                    models.TextField(blank=True, choices=[("upheld", "Upheld"), ("dismissed", "Dismissed")]),
                ),
                ("resolved_at", models.DateTimeField(null=True)),
            ],
        ),
        migrations.CreateModel(
            name="Follow",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("is_following", models.BooleanField(default=True)),
                ("since", models.DateTimeField(default=django.utils.timezone.now)),
            ],
        ),
        migrations.CreateModel(
            name="Identity",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("mark", models.UUIDField(default=uuid.uuid4)),
            ],
        ),
        migrations.CreateModel(
            name="Notification",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "kind",
                    models.TextField(
                        choices=[
                            ("answer", "Answers in threads that you follow"),
                            ("comment", "Comments in threads that you follow"),
                            ("mention", "Mentions of you"),
                            ("accepted", "Accepted answers, yours or in threads that you follow"),
                            ("merge", "Merges of your questions"),
                            ("hidden", "Posts of yours that a moderator hides"),
                            ("solved", "Solutions to threads like yours"),
                            ("tagged", "New questions with tags that you follow"),
                        ]
                    ),
                ),
                ("in_inbox", models.BooleanField(default=True)),
                ("read_at", models.DateTimeField(null=True)),
                ("mail_due_at", models.DateTimeField(null=True)),
                ("mail_attempts", models.PositiveSmallIntegerField(default=0)),
            ],
        ),
        migrations.CreateModel(
            name="Preference",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "kind",
                    models.TextField(
                        choices=[
                            ("answer", "Answers in threads that you follow"),
                            ("comment", "Comments in threads that you follow"),
                            ("mention", "Mentions of you"),
                            ("accepted", "Accepted answers, yours or in threads that you follow"),
                            ("merge", "Merges of your questions"),
                            ("hidden", "Posts of yours that a moderator hides"),
                            ("solved", "Solutions to threads like yours"),
                            ("tagged", "New questions with tags that you follow"),
                        ]
                    ),
                ),
                ("inbox", models.BooleanField(default=True)),
                ("email", models.BooleanField(default=True)),
            ],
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
            ],
        ),
        migrations.CreateModel(
            name="SpamRemoval",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("undone_at", models.DateTimeField(null=True)),
                ("votes", models.JSONField(default=list)),
                ("earlier_suspended_until", models.DateTimeField(null=True)),
                ("earlier_suspension_reason", models.TextField(blank=True)),
            ],
        ),
        migrations.CreateModel(
            name="TagMerge",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("name", models.TextField(unique=True)),
                ("description", models.TextField(blank=True)),
                ("links", models.JSONField()),
                ("followers", models.JSONField()),
                ("synonyms", models.JSONField()),
            ],
        ),
        migrations.CreateModel(
            name="Upload",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("name", models.TextField(unique=True)),
                ("was_posted", models.BooleanField(default=False)),
                ("width", models.PositiveIntegerField()),
                ("height", models.PositiveIntegerField()),
                ("size", models.PositiveIntegerField()),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("removed_at", models.DateTimeField(null=True)),
            ],
        ),
        migrations.RemoveConstraint(
            model_name="post",
            name="post_unique_in_source",
        ),
        migrations.RemoveConstraint(
            model_name="question",
            name="question_unique_in_source",
        ),
        migrations.RemoveConstraint(
            model_name="user",
            name="user_unique_in_source",
        ),
        migrations.AddField(
            model_name="event",
            name="position",
            field=models.BigIntegerField(db_index=True, null=True),
        ),
        migrations.AddField(
            model_name="event",
            name="reason",
            field=models.TextField(blank=True),
        ),
        migrations.AddField(
            model_name="post",
            name="accepted_by_moderator",
            field=models.BooleanField(default=False),
        ),
        migrations.AddField(
            model_name="post",
            name="deleted_reason",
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
            name="lends_answer",
            field=models.BooleanField(default=False),
        ),
        migrations.AddField(
            model_name="question",
            name="locked_at",
            field=models.DateTimeField(null=True),
        ),
        migrations.AddField(
            model_name="question",
            name="merge_reason",
            field=models.TextField(blank=True),
        ),
        migrations.AddField(
            model_name="question",
            name="merged_at",
            field=models.DateTimeField(null=True),
        ),
        migrations.AddField(
            model_name="question",
            name="merged_by",
            field=models.ForeignKey(
                null=True,
                on_delete=django.db.models.deletion.PROTECT,
                related_name="+",
                to=settings.AUTH_USER_MODEL,
            ),
        ),
        migrations.AddField(
            model_name="question",
            name="merged_choice",
            field=models.ForeignKey(
                null=True, on_delete=django.db.models.deletion.SET_NULL, related_name="+", to="forum.post"
            ),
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
            model_name="question",
            name="own_choice",
            field=models.ForeignKey(
                null=True, on_delete=django.db.models.deletion.SET_NULL, related_name="+", to="forum.post"
            ),
        ),
        migrations.AddField(
            model_name="tag",
            name="description",
            field=models.TextField(blank=True, default=""),
        ),
        migrations.AddField(
            model_name="tag",
            name="synonym_of",
            field=models.ForeignKey(
                null=True,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="synonyms",
                to="forum.tag",
            ),
        ),
        migrations.AddField(
            model_name="token",
            name="expires_at",
            field=models.DateTimeField(null=True),
        ),
        migrations.AddField(
            model_name="token",
            name="last_used_at",
            field=models.DateTimeField(null=True),
        ),
        migrations.AddField(
            model_name="token",
            name="name",
            field=models.TextField(blank=True, default=""),
        ),
        migrations.AddField(
            model_name="user",
            name="owner",
            field=models.ForeignKey(
                blank=True,
                null=True,
                on_delete=django.db.models.deletion.PROTECT,
                related_name="bots",
                to=settings.AUTH_USER_MODEL,
            ),
        ),
        migrations.AddField(
            model_name="user",
            name="suspended_until",
            field=models.DateTimeField(blank=True, null=True),
        ),
        migrations.AddField(
            model_name="user",
            name="suspension_reason",
            field=models.TextField(blank=True),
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
        migrations.AddIndex(
            model_name="event",
            index=models.Index(fields=["actor", "kind", "created_at"], name="events_by_actor"),
        ),
        migrations.AddIndex(
            model_name="event",
            index=models.Index(fields=["kind", "-id"], name="events_by_kind"),
        ),
        migrations.AddIndex(
            model_name="event",
            index=models.Index(
                models.F("details__user"),
                condition=models.Q(("details__has_key", "user")),
                name="events_by_member",
            ),
        ),
        migrations.AddIndex(
            model_name="post",
            index=models.Index(
                condition=models.Q(("deleted_at", None), ("kind", "answer")),
                fields=["question"],
                include=("author", "created_at"),
                name="live_answers",
            ),
        ),
        migrations.AddConstraint(
            model_name="post",
            constraint=models.UniqueConstraint(
                condition=models.Q(("source", ""), _negated=True),
                fields=("source_id", "source"),
                name="post_unique_in_source",
            ),
        ),
        migrations.AddConstraint(
            model_name="question",
            constraint=models.UniqueConstraint(
                condition=models.Q(("source", ""), _negated=True),
                fields=("source_id", "source"),
                name="question_unique_in_source",
            ),
        ),
        migrations.AddConstraint(
            model_name="question",
            constraint=models.CheckConstraint(
                condition=models.Q(("merged_root", models.F("id")), _negated=True),
                name="merges_make_no_cycle",
            ),
        ),
        migrations.AddConstraint(
            model_name="user",
            constraint=models.UniqueConstraint(
                condition=models.Q(("source", ""), _negated=True),
                fields=("source_id", "source"),
                name="user_unique_in_source",
            ),
        ),
        migrations.AddField(
            model_name="errand",
            name="event",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE, related_name="+", to="forum.event"
            ),
        ),
        migrations.AddField(
            model_name="flag",
            name="flagger",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.PROTECT, related_name="flags", to=settings.AUTH_USER_MODEL
            ),
        ),
        migrations.AddField(
            model_name="flag",
            name="post",
            field=models.ForeignKey(
                db_index=False,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="flags",
                to="forum.post",
            ),
        ),
        migrations.AddField(
            model_name="follow",
            name="question",
            field=models.ForeignKey(
                db_index=False,
                null=True,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="follows",
                to="forum.question",
            ),
        ),
        migrations.AddField(
            model_name="follow",
            name="tag",
            field=models.ForeignKey(
                db_index=False,
                null=True,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="follows",
                to="forum.tag",
            ),
        ),
        migrations.AddField(
            model_name="follow",
            name="user",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE,
                related_name="follows",
                to=settings.AUTH_USER_MODEL,
            ),
        ),
        migrations.AddField(
            model_name="notification",
            name="event",
            field=models.ForeignKey(
                db_index=False,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="+",
                to="forum.event",
            ),
        ),
        migrations.AddField(
            model_name="notification",
            name="other",
            field=models.ForeignKey(
                null=True, on_delete=django.db.models.deletion.CASCADE, related_name="+", to="forum.question"
            ),
        ),
        migrations.AddField(
            model_name="notification",
            name="post",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE, related_name="+", to="forum.post"
            ),
        ),
        migrations.AddField(
            model_name="notification",
            name="user",
            field=models.ForeignKey(
                db_index=False,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="notifications",
                to=settings.AUTH_USER_MODEL,
            ),
        ),
        migrations.AddField(
            model_name="preference",
            name="user",
            field=models.ForeignKey(
                db_index=False,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="preferences",
                to=settings.AUTH_USER_MODEL,
            ),
        ),
        migrations.AddField(
            model_name="receipt",
            name="owner",
            field=models.ForeignKey(
                db_index=False,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="+",
                to=settings.AUTH_USER_MODEL,
            ),
        ),
        migrations.AddField(
            model_name="spamremoval",
            name="member",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.PROTECT,
                related_name="spam_removals",
                to=settings.AUTH_USER_MODEL,
            ),
        ),
        migrations.AddField(
            model_name="tagmerge",
            name="into",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE, related_name="merges", to="forum.tag"
            ),
        ),
        migrations.AddField(
            model_name="upload",
            name="posts",
            field=models.ManyToManyField(related_name="uploads", to="forum.post"),
        ),
        migrations.AddField(
            model_name="upload",
            name="uploader",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.PROTECT,
                related_name="uploads",
                to=settings.AUTH_USER_MODEL,
            ),
        ),
        migrations.AddIndex(
            model_name="flag",
            index=models.Index(condition=models.Q(("outcome", "")), fields=["post"], name="open_flags"),
        ),
        migrations.AddConstraint(
            model_name="flag",
            constraint=models.UniqueConstraint(fields=("post", "flagger"), name="one_flag_a_person"),
        ),
        migrations.AddConstraint(
            model_name="follow",
            constraint=models.UniqueConstraint(fields=("question", "user"), name="question_followed_once"),
        ),
        migrations.AddConstraint(
            model_name="follow",
            constraint=models.UniqueConstraint(fields=("tag", "user"), name="tag_followed_once"),
        ),
        migrations.AddConstraint(
            model_name="follow",
            constraint=models.CheckConstraint(
                condition=models.Q(
                    models.Q(("question", None), ("tag__isnull", False)),
                    models.Q(("question__isnull", False), ("tag", None)),
                    _connector="OR",
                ),
                name="follows_a_question_or_a_tag",
            ),
        ),
        migrations.AddIndex(
            model_name="notification",
            index=models.Index(fields=["user", "-id"], name="newest_notifications"),
        ),
        migrations.AddIndex(
            model_name="notification",
            index=models.Index(
                condition=models.Q(("in_inbox", True), ("read_at", None)),
                fields=["user"],
                name="unread_notifications",
            ),
        ),
        migrations.AddIndex(
            model_name="notification",
            index=models.Index(
                condition=models.Q(("mail_due_at__isnull", False)),
                fields=["mail_due_at"],
                name="mail_to_send",
            ),
        ),
        migrations.AddConstraint(
            model_name="notification",
            constraint=models.UniqueConstraint(fields=("event", "user"), name="told_of_an_event_once"),
        ),
        migrations.AddConstraint(
            model_name="notification",
            constraint=models.UniqueConstraint(
                condition=models.Q(("kind__in", ["merge", "hidden"]), _negated=True),
                fields=("post", "kind", "user"),
                name="told_of_a_post_once",
            ),
        ),
        migrations.AddConstraint(
            model_name="preference",
            constraint=models.UniqueConstraint(fields=("user", "kind"), name="one_preference_a_kind"),
        ),
        migrations.AddConstraint(
            model_name="receipt",
            constraint=models.UniqueConstraint(fields=("owner", "key_digest"), name="one_receipt_a_key"),
        ),
        migrations.AddIndex(
            model_name="upload",
            index=models.Index(
                condition=models.Q(("was_posted", False)), fields=["created_at"], name="unposted_uploads"
            ),
        ),
    ]
