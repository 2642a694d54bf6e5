from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("triage", "0007_alter_rejection_moderator"),
    ]

    operations = [
        migrations.AlterField(
            model_name="taughtcause",
            name="reader_version",
            field=models.TextField(blank=True),
        ),
    ]
