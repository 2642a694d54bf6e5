from django.db import migrations


class Migration(migrations.Migration):
    dependencies = [
        ("forum", "0009_identity_remove_post_post_unique_in_source_and_more"),
    ]

    operations = [
        migrations.RemoveField(
            model_name="spamremoval",
            name="acceptances",
        ),
    ]
