from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("forum", "0004_invitations"),
    ]

    operations = [
        migrations.AddIndex(
            model_name="event",
            index=models.Index(
                condition=models.Q(
                    ("kind__in", ["asked", "answered", "commented", "voted", "triaged", "judged", "swept"]),
                    _negated=True,
                ),
                fields=["-id"],
                name="notable_events",
            ),
        ),
    ]
