import uuid

from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("forum", "0008_post_accepted_by_moderator_post_deleted_reason_and_more"),
    ]

    operations = [
        migrations.CreateModel(
            name="Identity",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("mark", models.UUIDField(default=uuid.uuid4)),
            ],
        ),
        migrations.RemoveConstraint(
            model_name="post",
            name="post_unique_in_source",
        ),
        migrations.RemoveConstraint(
            model_name="question",
            name="question_unique_in_source",
        ),
        migrations.RemoveConstraint(
            model_name="user",
            name="user_unique_in_source",
        ),
        migrations.AddConstraint(
            model_name="post",
            constraint=models.UniqueConstraint(
                condition=models.Q(("source", ""), _negated=True),
                fields=("source_id", "source"),
                name="post_unique_in_source",
            ),
        ),
        migrations.AddConstraint(
            model_name="question",
            constraint=models.UniqueConstraint(
                condition=models.Q(("source", ""), _negated=True),
                fields=("source_id", "source"),
                name="question_unique_in_source",
            ),
        ),
        migrations.AddConstraint(
            model_name="user",
            constraint=models.UniqueConstraint(
                condition=models.Q(("source", ""), _negated=True),
                fields=("source_id", "source"),
                name="user_unique_in_source",
            ),
        ),
    ]
