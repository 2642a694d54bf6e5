from django import forms


class TagsInput(forms.TextInput):
    """Names with spaces between. With JavaScript, it completes the one being typed."""

    template_name = "tags/input.html"
