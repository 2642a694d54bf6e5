import django.contrib.postgres.indexes
from django.db import migrations, models

MARK_ENTRIES = """
    UPDATE triage_indexentry SET may_be_solved = true
    WHERE question_id IN (
        SELECT asked.id
        FROM forum_question AS asked
        JOIN forum_question AS thread ON thread.id = COALESCE(asked.merged_root_id, asked.id)
        WHERE thread.accepted_answer_id IS NOT NULL OR thread.closed_as_completed
    )
"""


class Migration(migrations.Migration):
    dependencies = [
        ("triage", "0005_facets"),
    ]

    operations = [
        migrations.AddField(
            model_name="indexentry",
            name="may_be_solved",
            field=models.BooleanField(default=False),
        ),
        migrations.RunSQL(MARK_ENTRIES, migrations.RunSQL.noop),
        migrations.AddIndex(
            model_name="indexentry",
            index=django.contrib.postgres.indexes.GinIndex(
                condition=models.Q(("may_be_solved", True)),
                fastupdate=False,
                fields=["terms", "facets"],
                name="solved_entries",
            ),
        ),
    ]
