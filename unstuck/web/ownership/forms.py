from django import forms

from unstuck.web.passwords import PasswordForm


class DeletionForm(PasswordForm):
    posts = forms.ChoiceField(
        choices=[("keep", "Keep them"), ("erase", "Erase them")],
        error_messages={"required": "Choose what happens to your posts."},
    )
