import django.db.models.deletion
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("forum", "0006_tag_description_tag_synonym_of_tagmerge"),
    ]

    operations = [
        migrations.AddField(
            model_name="question",
            name="lends_answer",
            field=models.BooleanField(default=False),
        ),
        migrations.AddField(
            model_name="question",
            name="merge_reason",
            field=models.TextField(blank=True),
        ),
        migrations.AddField(
            model_name="question",
            name="merged_at",
            field=models.DateTimeField(null=True),
        ),
        migrations.AddField(
            model_name="question",
            name="merged_by",
            field=models.ForeignKey(
                null=True,
                on_delete=django.db.models.deletion.PROTECT,
                related_name="+",
                to=settings.AUTH_USER_MODEL,
            ),
        ),
        migrations.AddField(
            model_name="question",
            name="merged_choice",
            field=models.ForeignKey(
                null=True, on_delete=django.db.models.deletion.SET_NULL, related_name="+", to="forum.post"
            ),
        ),
        migrations.AddField(
            model_name="question",
            name="own_choice",
            field=models.ForeignKey(
                null=True, on_delete=django.db.models.deletion.SET_NULL, related_name="+", to="forum.post"
            ),
        ),
        migrations.AddConstraint(
            model_name="question",
            constraint=models.CheckConstraint(
                condition=models.Q(("merged_root", models.F("id")), _negated=True),
                name="merges_make_no_cycle",
            ),
        ),
    ]
