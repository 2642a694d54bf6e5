from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("forum", "0006_indexes_for_lists"),
    ]

    operations = [
        migrations.AddIndex(
            model_name="question",
            index=models.Index(
                condition=models.Q(
                    ("deleted_at__isnull", False), ("merged_into__isnull", False), _connector="OR"
                ),
                fields=["id"],
                name="unlisted_questions",
            ),
        ),
    ]
