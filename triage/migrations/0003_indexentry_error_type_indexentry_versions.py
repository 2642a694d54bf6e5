from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("triage", "0002_report_is_urgent_resemblance"),
    ]

    operations = [
        migrations.AddField(
            model_name="indexentry",
            name="error_type",
            field=models.TextField(blank=True),
        ),
        migrations.AddField(
            model_name="indexentry",
            name="versions",
            field=models.JSONField(default=dict),
        ),
    ]
