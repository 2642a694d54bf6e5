from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("forum", "0007_index_unlisted_questions"),
    ]

    operations = [
        migrations.AddField(
            model_name="tagmerge",
            name="lent_description",
            field=models.BooleanField(default=False),
        ),
    ]
