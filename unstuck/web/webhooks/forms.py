from django import forms

from unstuck.web.forms import Tags, Text
from unstuck.web.tags.widgets import TagsInput
from unstuck.webhooks.actions import LONGEST_NAME
from unstuck.webhooks.destinations import LONGEST_URL, read_url
from unstuck.webhooks.models import Topic, Webhook


class WebhookForm(forms.Form):
    url = Text(
        limit=LONGEST_URL,
        label="Address",
        placeholder="https://",
        help_text="It has to be public, unless <code>UNSTUCK_WEBHOOK_ALLOW</code> lists it.",
    )
    name = Text(limit=LONGEST_NAME, required=False, placeholder="Optional")
    format = forms.ChoiceField(choices=Webhook.Format.choices)
    events = forms.MultipleChoiceField(
        choices=Topic.choices,
        initial=[Topic.ASKED, Topic.SOLVED],
        widget=forms.CheckboxSelectMultiple,
        error_messages={"required": "Choose at least one event."},
    )
    tags = Tags(
        required=False,
        widget=TagsInput,
        label="Only questions with any of these tags",
        help_text="With spaces between. Synonyms count, as do tags that triage adds. Empty means all.",
    )

    def clean_url(self) -> str:
        url: str = self.cleaned_data["url"]
        read_url(url)
        return url
