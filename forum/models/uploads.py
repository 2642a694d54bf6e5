from django.db import models
from django.urls import reverse
from django.utils import timezone

from forum.models.posts import Post

NAME = r"[0-9a-f]{32}\.(?:png|jpg|webp)"


class Upload(models.Model):
    """An image that a member added. The row outlives a removed file, so that it counts towards the day's."""

    name = models.TextField(unique=True)  # random, and also its file's name in the storage
    uploader = models.ForeignKey("User", models.PROTECT, related_name="uploads")
    posts = models.ManyToManyField(Post, related_name="uploads")  # those that show it now
    was_posted = models.BooleanField(default=False)  # if so, a post's history may still need it
    width = models.PositiveIntegerField()
    height = models.PositiveIntegerField()
    size = models.PositiveIntegerField()
    created_at = models.DateTimeField(default=timezone.now)
    removed_at = models.DateTimeField(null=True)

    class Meta:
        indexes = [
            models.Index(fields=["created_at"], condition=models.Q(was_posted=False), name="unposted_uploads")
        ]

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("upload", args=[self.name])

    @property
    def markdown(self) -> str:
        """A link too, since a screenshot that is shrunk to fit cannot be read."""
        url = self.get_absolute_url()
        return f"[![Image]({url})]({url})"
