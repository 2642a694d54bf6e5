from django.db import migrations, models

COPY_DATES = """
UPDATE forum_taglink SET question_created_at = forum_question.created_at
FROM forum_question WHERE forum_question.id = question_id
"""


class Migration(migrations.Migration):
    dependencies = [("forum", "0005_indexes_for_filters")]

    operations = [
        migrations.AddField("taglink", "question_created_at", models.DateTimeField(null=True)),
        migrations.RunSQL(COPY_DATES, migrations.RunSQL.noop),
        migrations.AlterField("taglink", "question_created_at", models.DateTimeField()),
        migrations.AddIndex(
            "taglink", models.Index(fields=["tag", "-question_created_at", "-question"], name="newest_by_tag")
        ),
        migrations.AddIndex(
            "question", models.Index(fields=["author", "-created_at", "-id"], name="newest_by_author")
        ),
        migrations.AddIndex(
            "question",
            models.Index(
                fields=["-created_at", "-id"],
                condition=models.Q(accepted_answer__isnull=False) | models.Q(closed_as_completed=True),
                name="newest_solved",
            ),
        ),
        migrations.AddIndex(
            "post",
            models.Index(fields=["author"], condition=models.Q(deleted_at=None), name="live_posts_by_author"),
        ),
    ]
