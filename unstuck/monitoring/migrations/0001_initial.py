from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = []

    operations = [
        migrations.CreateModel(
            name="Heartbeat",
            fields=[
                (
                    "part",
                    models.TextField(
                        choices=[
                            ("web", "Web"),
                            ("worker", "Worker"),
                            ("scheduler", "Scheduler"),
                            ("schedule", "Schedule"),
                        ],
                        primary_key=True,
                        serialize=False,
                    ),
                ),
                ("seen_at", models.DateTimeField()),
                ("back_at", models.DateTimeField()),
            ],
        ),
        migrations.CreateModel(
            name="Tally",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("metric", models.TextField()),
                ("labels", models.JSONField()),
                ("part", models.TextField(blank=True)),
                ("value", models.FloatField()),
            ],
            options={
                "verbose_name_plural": "tallies",
                "constraints": [
                    models.UniqueConstraint(fields=("metric", "labels", "part"), name="one_tally_a_series")
                ],
            },
        ),
    ]
