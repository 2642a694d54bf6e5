"""What the database holds now."""

from forum.models import Follow, Post, Question, Revision, TagLink, Vote


def fresh(question):
    return Question.objects.get(pk=question.pk)


def every_row():
    """All that threads are made of, to the last column."""
    models = (Question, Post, Revision, Vote, TagLink, Follow)
    return {model.__name__: list(model.objects.order_by("pk").values()) for model in models}
