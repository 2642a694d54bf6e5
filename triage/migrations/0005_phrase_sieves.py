import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("forum", "0007_index_unlisted_questions"),
        ("triage", "0004_indexes_for_filters"),
    ]

    operations = [
        migrations.CreateModel(
            name="Sieve",
            fields=[
                (
                    "question",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="+",
                        serialize=False,
                        to="forum.question",
                    ),
                ),
                ("bits", models.BinaryField()),
            ],
        ),
    ]
