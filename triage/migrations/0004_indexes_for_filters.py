import django.contrib.postgres.indexes
import django.db.models.functions.text
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("forum", "0005_indexes_for_filters"),
        ("triage", "0003_time_of_request"),
    ]

    operations = [
        migrations.AddIndex(
            model_name="indexentry",
            index=django.contrib.postgres.indexes.GinIndex(
                fastupdate=False, fields=["frameworks"], name="entry_frameworks"
            ),
        ),
        migrations.AddIndex(
            model_name="indexentry",
            index=django.contrib.postgres.indexes.GinIndex(
                fastupdate=False, fields=["releases"], name="entry_releases"
            ),
        ),
        migrations.AddIndex(
            model_name="indexentry",
            index=django.contrib.postgres.indexes.GinIndex(
                fastupdate=False, fields=["error_keys"], name="entry_errors"
            ),
        ),
        migrations.AddIndex(
            model_name="indexentry",
            index=models.Index(django.db.models.functions.text.Upper("error_type"), name="entry_error_types"),
        ),
    ]
