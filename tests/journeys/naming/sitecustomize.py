"""In a forum with this folder on its PYTHONPATH, each page ends with a comment that names its template."""

from django.template.backends.django import Template

render = Template.render


def render_and_name(template, *arguments, **options):
    text = render(template, *arguments, **options)
    return f"{text}<!--{template.template.name}-->" if "<!doctype html>" in text[:50] else text


Template.render = render_and_name
