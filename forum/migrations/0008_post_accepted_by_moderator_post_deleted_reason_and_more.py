from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("forum", "0007_question_lends_answer_question_merge_reason_and_more"),
    ]

    operations = [
        migrations.AddField(
            model_name="post",
            name="accepted_by_moderator",
            field=models.BooleanField(default=False),
        ),
        migrations.AddField(
            model_name="post",
            name="deleted_reason",
            field=models.TextField(blank=True),
        ),
        migrations.AddIndex(
            model_name="post",
            index=models.Index(
                condition=models.Q(("deleted_at", None), ("kind", "answer")),
                fields=["question"],
                include=("author", "created_at"),
                name="live_answers",
            ),
        ),
    ]
