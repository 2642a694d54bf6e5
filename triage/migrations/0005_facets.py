import django.contrib.postgres.fields
import django.contrib.postgres.indexes
import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("forum", "0007_index_unlisted_questions"),
        ("triage", "0004_indexes_for_filters"),
    ]

    operations = [
        migrations.CreateModel(
            name="Facet",
            fields=[
                (
                    "pk",
                    models.CompositePrimaryKey(
                        "question",
                        "name",
                        "rank",
                        blank=True,
                        editable=False,
                        primary_key=True,
                        serialize=False,
                    ),
                ),
                (
                    "question",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="forum.question",
                    ),
                ),
                ("name", models.TextField()),
                ("rank", models.BigIntegerField()),
                ("question_created_at", models.DateTimeField()),
            ],
        ),
        migrations.RemoveIndex(
            model_name="indexentry",
            name="entry_frameworks",
        ),
        migrations.RemoveIndex(
            model_name="indexentry",
            name="entry_releases",
        ),
        migrations.RemoveIndex(
            model_name="indexentry",
            name="entry_error_types",
        ),
        migrations.RemoveField(
            model_name="indexentry",
            name="releases",
        ),
        migrations.AddField(
            model_name="indexentry",
            name="facets",
            field=django.contrib.postgres.fields.ArrayField(
                base_field=models.TextField(), default=list, size=None
            ),
        ),
        migrations.AddIndex(
            model_name="indexentry",
            index=django.contrib.postgres.indexes.GinIndex(
                fastupdate=False, fields=["facets"], name="entry_facets"
            ),
        ),
        migrations.AddIndex(
            model_name="facet",
            index=models.Index(
                fields=["name", "-question_created_at", "-question", "rank"], name="newest_with_a_facet"
            ),
        ),
    ]
