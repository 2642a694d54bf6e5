import django.contrib.postgres.fields
import django.contrib.postgres.indexes
import django.db.models.functions.datetime
import pgvector.django.halfvec
import pgvector.django.indexes
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("forum", "0011_alter_event_kind_event_events_by_actor_and_more"),
        ("triage", "0005_correction_cause_correction_dropped_and_more"),
    ]

    operations = [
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
        migrations.RemoveIndex(
            model_name="resemblance",
            name="closest_pairs",
        ),
        migrations.RemoveField(
            model_name="indexentry",
            name="answer_fingerprints",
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
        migrations.AlterField(
            model_name="indexentry",
            name="fingerprint",
            field=models.TextField(blank=True),
        ),
        migrations.AlterField(
            model_name="report",
            name="fingerprint",
            field=models.TextField(blank=True, db_index=True),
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
        migrations.AddIndex(
            model_name="resemblance",
            index=models.Index(
                condition=models.Q(("question__gt", models.F("other"))),
                fields=["-score", "id"],
                name="closest_pairs",
            ),
        ),
    ]
