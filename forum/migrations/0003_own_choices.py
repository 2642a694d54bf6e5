from django.db import migrations


class Migration(migrations.Migration):
    """An answer that was accepted before there were merges is its own question's choice."""

    dependencies = [("forum", "0002_search_and_moderation")]

    operations = [
        migrations.RunSQL(
            "UPDATE forum_question SET own_choice_id = accepted_answer_id", reverse_sql=migrations.RunSQL.noop
        )
    ]
