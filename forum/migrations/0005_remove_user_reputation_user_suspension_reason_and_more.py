import django.db.models.deletion
import django.utils.timezone
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("forum", "0004_errand_follow_notification_preference"),
    ]

    operations = [
        migrations.RemoveField(
            model_name="user",
            name="reputation",
        ),
        migrations.AddField(
            model_name="user",
            name="suspension_reason",
            field=models.TextField(blank=True),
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
                ("acceptances", models.JSONField(default=list)),
                ("earlier_suspended_until", models.DateTimeField(null=True)),
                ("earlier_suspension_reason", models.TextField(blank=True)),
                (
                    "member",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="spam_removals",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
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
                (
                    "flagger",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="flags",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "post",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="flags",
                        to="forum.post",
                    ),
                ),
            ],
            options={
                "indexes": [
                    models.Index(condition=models.Q(("outcome", "")), fields=["post"], name="open_flags")
                ],
                "constraints": [
                    models.UniqueConstraint(fields=("post", "flagger"), name="one_flag_a_person")
                ],
            },
        ),
    ]
