import django.contrib.postgres.fields
import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("forum", "0002_event_reason_question_closed_at_and_more"),
        ("triage", "0001_initial"),
    ]

    operations = [
        migrations.AddField(
            model_name="report",
            name="is_urgent",
            field=models.BooleanField(default=True),
        ),
        migrations.CreateModel(
            name="Resemblance",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("score", models.FloatField()),
                (
                    "strength",
                    models.TextField(choices=[("strong", "Strong"), ("medium", "Medium"), ("weak", "Weak")]),
                ),
                (
                    "reasons",
                    django.contrib.postgres.fields.ArrayField(base_field=models.TextField(), size=None),
                ),
                (
                    "other",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="+", to="forum.question"
                    ),
                ),
                (
                    "question",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="resemblances",
                        to="forum.question",
                    ),
                ),
            ],
            options={
                "indexes": [
                    models.Index(
                        condition=models.Q(("question__gt", models.F("other"))),
                        fields=["-score"],
                        name="closest_pairs",
                    )
                ],
                "constraints": [models.UniqueConstraint(fields=("question", "other"), name="compared_once")],
            },
        ),
    ]
