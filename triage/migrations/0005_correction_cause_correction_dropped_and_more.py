import django.db.models.deletion
import django.utils.timezone
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("forum", "0006_tag_description_tag_synonym_of_tagmerge"),
        ("triage", "0004_rejection_suggestion"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.AddField(
            model_name="correction",
            name="cause",
            field=models.TextField(blank=True, default=""),
        ),
        migrations.AddField(
            model_name="correction",
            name="dropped",
            field=models.JSONField(default=list),
        ),
        migrations.AddField(
            model_name="correction",
            name="is_hidden",
            field=models.BooleanField(default=False),
        ),
        migrations.CreateModel(
            name="TaughtCause",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("title", models.TextField()),
                ("family", models.TextField()),
                ("explanation", models.TextField(blank=True)),
                ("fix", models.TextField()),
                ("example_revision", models.PositiveIntegerField()),
                ("error", models.JSONField(default=dict)),
                ("needs_error", models.BooleanField()),
                ("phrase", models.TextField(blank=True)),
                ("fingerprint", models.TextField(blank=True)),
                ("reader_version", models.PositiveIntegerField()),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("is_retired", models.BooleanField(default=False)),
                ("is_paused", models.BooleanField(default=False)),
                (
                    "answer",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="+", to="forum.post"
                    ),
                ),
                (
                    "example",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="+", to="forum.post"
                    ),
                ),
                (
                    "teacher",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
            options={
                "constraints": [
                    models.CheckConstraint(
                        condition=models.Q(
                            ("needs_error", True), models.Q(("phrase", ""), _negated=True), _connector="OR"
                        ),
                        name="taught_with_a_condition",
                    )
                ],
            },
        ),
    ]
