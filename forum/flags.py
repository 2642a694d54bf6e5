"""Reads the queue of flags, grouped by post."""

from django.db.models import Prefetch, QuerySet

from forum.models import Flag, Post


def flagged_posts() -> QuerySet[Post]:
    """The `flags` of each are only those that are waiting."""
    waiting = Flag.objects.filter(outcome="")
    flags = Prefetch("flags", waiting.select_related("flagger").order_by("pk"))
    posts = Post.objects.filter(pk__in=waiting.values("post")).select_related("author", "question")
    return posts.defer("body_html").prefetch_related(flags)


def count_flagged_posts() -> int:
    return Flag.objects.filter(outcome="").values("post").distinct().count()
