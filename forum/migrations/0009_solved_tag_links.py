from django.db import migrations, models

MARK_LINKS = """
    UPDATE forum_taglink SET may_be_solved = true
    WHERE question_id IN (
        SELECT id FROM forum_question WHERE accepted_answer_id IS NOT NULL OR closed_as_completed
    )
"""


class Migration(migrations.Migration):
    dependencies = [
        ("forum", "0008_lent_tag_descriptions"),
    ]

    operations = [
        migrations.AddField(
            model_name="taglink",
            name="may_be_solved",
            field=models.BooleanField(default=False),
        ),
        migrations.RunSQL(MARK_LINKS, migrations.RunSQL.noop),
        migrations.AddIndex(
            model_name="taglink",
            index=models.Index(
                condition=models.Q(("may_be_solved", True)),
                fields=["tag", "-question_created_at", "-question"],
                name="newest_solved_by_tag",
            ),
        ),
    ]
