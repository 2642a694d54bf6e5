from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("triage", "0008_alter_taughtcause_reader_version"),
    ]

    operations = [
        migrations.AlterField(
            model_name="report",
            name="fingerprint",
            field=models.TextField(blank=True),
        ),
    ]
