from django import template
from django.forms import Form

register = template.Library()

LABELS = {"login": "Username or email"}


@register.filter
def reworded(form: Form) -> Form:
    """allauth writes its labels In Title Case, and repeats each in a placeholder."""
    for field in form:
        field.label = LABELS.get(field.name, field.label.capitalize())
        field.field.widget.attrs.pop("placeholder", None)
    return form
