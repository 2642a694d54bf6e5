import django.db.models.functions.datetime
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("forum", "0003_own_choices"),
        ("triage", "0002_search_and_moderation"),
    ]

    operations = [
        migrations.AddField(
            model_name="report",
            name="requested_at",
            field=models.DateTimeField(db_default=django.db.models.functions.datetime.Now()),
        ),
        migrations.AddIndex(
            model_name="report",
            index=models.Index(
                condition=models.Q(("status", "done"), _negated=True),
                fields=["status", "is_urgent", "requested_at"],
                name="unfinished_reports",
            ),
        ),
    ]
