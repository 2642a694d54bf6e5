from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("forum", "0011_alter_event_kind_event_events_by_actor_and_more"),
    ]

    operations = [
        migrations.RemoveConstraint(
            model_name="notification",
            name="told_of_a_post_once",
        ),
        migrations.AlterField(
            model_name="notification",
            name="kind",
            field=models.TextField(
                choices=[
                    ("answer", "Answers in threads that you follow"),
                    ("comment", "Comments in threads that you follow"),
                    ("mention", "Mentions of you"),
                    ("accepted", "Accepted answers, yours or in threads that you follow"),
                    ("merge", "Merges of your questions"),
                    ("hidden", "Posts of yours that a moderator hides"),
                    ("solved", "Solutions to threads like yours"),
                    ("tagged", "New questions with tags that you follow"),
                ]
            ),
        ),
        migrations.AlterField(
            model_name="preference",
            name="kind",
            field=models.TextField(
                choices=[
                    ("answer", "Answers in threads that you follow"),
                    ("comment", "Comments in threads that you follow"),
                    ("mention", "Mentions of you"),
                    ("accepted", "Accepted answers, yours or in threads that you follow"),
                    ("merge", "Merges of your questions"),
                    ("hidden", "Posts of yours that a moderator hides"),
                    ("solved", "Solutions to threads like yours"),
                    ("tagged", "New questions with tags that you follow"),
                ]
            ),
        ),
        migrations.AddConstraint(
            model_name="notification",
            constraint=models.UniqueConstraint(
                condition=models.Q(("kind__in", ["merge", "hidden"]), _negated=True),
                fields=("post", "kind", "user"),
                name="told_of_a_post_once",
            ),
        ),
    ]
