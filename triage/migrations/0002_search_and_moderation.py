import django.contrib.postgres.fields
import django.contrib.postgres.indexes
import django.db.models.deletion
import django.db.models.functions.datetime
import django.utils.timezone
import pgvector.django.halfvec
import pgvector.django.indexes
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("forum", "0002_search_and_moderation"),
        ("triage", "0001_initial"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name="Rejection",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("by_unmerging", models.BooleanField(default=False)),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
            ],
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
            ],
        ),
        migrations.CreateModel(
            name="Suggestion",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("note", models.TextField(blank=True)),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
            ],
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
                ("reader_version", models.TextField(blank=True)),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("is_retired", models.BooleanField(default=False)),
                ("is_paused", models.BooleanField(default=False)),
            ],
        ),
        migrations.RemoveIndex(
            model_name="indexentry",
            name="entry_terms",
        ),
        migrations.RemoveIndex(
            model_name="indexentry",
            name="entry_answer_fingerprints",
        ),
        migrations.RemoveIndex(
            model_name="report",
            name="due_reports",
        ),
        migrations.RemoveField(
            model_name="indexentry",
            name="answer_fingerprints",
        ),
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
        migrations.AddField(
            model_name="indexentry",
            name="answer_error_keys",
            field=django.contrib.postgres.fields.ArrayField(
                base_field=models.TextField(), default=list, size=None
            ),
        ),
        migrations.AddField(
            model_name="indexentry",
            name="embedded_with",
            field=models.TextField(blank=True, db_index=True),
        ),
        migrations.AddField(
            model_name="indexentry",
            name="error_keys",
            field=django.contrib.postgres.fields.ArrayField(
                base_field=models.TextField(), default=list, size=None
            ),
        ),
        migrations.AddField(
            model_name="indexentry",
            name="error_type",
            field=models.TextField(blank=True),
        ),
        migrations.AddField(
            model_name="indexentry",
            name="is_compared",
            field=models.BooleanField(default=False),
        ),
        migrations.AddField(
            model_name="indexentry",
            name="length",
            field=models.PositiveIntegerField(default=0),
        ),
        migrations.AddField(
            model_name="indexentry",
            name="releases",
            field=models.JSONField(default=dict),
        ),
        migrations.AddField(
            model_name="indexentry",
            name="vector",
            field=pgvector.django.halfvec.HalfVectorField(dimensions=384, null=True),
        ),
        migrations.AddField(
            model_name="indexentry",
            name="versions",
            field=models.JSONField(default=dict),
        ),
        migrations.AddField(
            model_name="indexentry",
            name="written_at",
            field=models.DateTimeField(db_default=django.db.models.functions.datetime.Now()),
        ),
        migrations.AddField(
            model_name="report",
            name="error_keys",
            field=django.contrib.postgres.fields.ArrayField(
                base_field=models.TextField(), default=list, size=None
            ),
        ),
        migrations.AddField(
            model_name="report",
            name="is_urgent",
            field=models.BooleanField(default=True),
        ),
        migrations.AlterField(
            model_name="indexentry",
            name="fingerprint",
            field=models.TextField(blank=True),
        ),
        migrations.AddIndex(
            model_name="indexentry",
            index=django.contrib.postgres.indexes.GinIndex(
                fastupdate=False, fields=["terms"], name="entry_terms"
            ),
        ),
        migrations.AddIndex(
            model_name="indexentry",
            index=pgvector.django.indexes.HnswIndex(
                fields=["vector"], name="entry_vectors", opclasses=["halfvec_ip_ops"]
            ),
        ),
        migrations.AddIndex(
            model_name="indexentry",
            index=models.Index(fields=["fingerprint", "cause", "question"], name="same_errors"),
        ),
        migrations.AddIndex(
            model_name="indexentry",
            index=models.Index(
                condition=models.Q(("is_compared", False)), fields=["question"], name="not_compared"
            ),
        ),
        migrations.AddIndex(
            model_name="report",
            index=models.Index(
                condition=models.Q(("status", "pending")), fields=["is_urgent", "post"], name="due_reports"
            ),
        ),
        migrations.AddField(
            model_name="rejection",
            name="moderator",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.PROTECT, related_name="+", to=settings.AUTH_USER_MODEL
            ),
        ),
        migrations.AddField(
            model_name="rejection",
            name="other",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE, related_name="+", to="forum.question"
            ),
        ),
        migrations.AddField(
            model_name="rejection",
            name="question",
            field=models.ForeignKey(
                db_index=False,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="+",
                to="forum.question",
            ),
        ),
        migrations.AddField(
            model_name="resemblance",
            name="other",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE, related_name="+", to="forum.question"
            ),
        ),
        migrations.AddField(
            model_name="resemblance",
            name="question",
            field=models.ForeignKey(
                db_index=False,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="resemblances",
                to="forum.question",
            ),
        ),
        migrations.AddField(
            model_name="suggestion",
            name="member",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.PROTECT,
                related_name="duplicate_suggestions",
                to=settings.AUTH_USER_MODEL,
            ),
        ),
        migrations.AddField(
            model_name="suggestion",
            name="other",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE, related_name="+", to="forum.question"
            ),
        ),
        migrations.AddField(
            model_name="suggestion",
            name="question",
            field=models.ForeignKey(
                db_index=False,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="+",
                to="forum.question",
            ),
        ),
        migrations.AddField(
            model_name="taughtcause",
            name="answer",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE, related_name="+", to="forum.post"
            ),
        ),
        migrations.AddField(
            model_name="taughtcause",
            name="example",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE, related_name="+", to="forum.post"
            ),
        ),
        migrations.AddField(
            model_name="taughtcause",
            name="teacher",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.PROTECT, related_name="+", to=settings.AUTH_USER_MODEL
            ),
        ),
        migrations.AddConstraint(
            model_name="rejection",
            constraint=models.UniqueConstraint(fields=("question", "other"), name="rejected_once"),
        ),
        migrations.AddIndex(
            model_name="resemblance",
            index=models.Index(
                condition=models.Q(("question__gt", models.F("other"))),
                fields=["-score", "id"],
                name="closest_pairs",
            ),
        ),
        migrations.AddConstraint(
            model_name="resemblance",
            constraint=models.UniqueConstraint(fields=("question", "other"), name="compared_once"),
        ),
        migrations.AddConstraint(
            model_name="suggestion",
            constraint=models.UniqueConstraint(fields=("question", "other", "member"), name="suggested_once"),
        ),
        migrations.AddConstraint(
            model_name="taughtcause",
            constraint=models.CheckConstraint(
                condition=models.Q(
                    ("needs_error", True), models.Q(("phrase", ""), _negated=True), _connector="OR"
                ),
                name="taught_with_a_condition",
            ),
        ),
    ]
