from django.db import models
from django.utils import timezone


class Follow(models.Model):
    """A member's choice about a question or a tag. A merge leaves it where it is."""

    user = models.ForeignKey("User", models.CASCADE, related_name="follows")
    question = models.ForeignKey(
        "Question", models.CASCADE, null=True, related_name="follows", db_index=False
    )
    tag = models.ForeignKey("Tag", models.CASCADE, null=True, related_name="follows", db_index=False)
    is_following = models.BooleanField(default=True)  # false is remembered, so that replying does not undo it
    since = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["question", "user"], name="question_followed_once"),
            models.UniqueConstraint(fields=["tag", "user"], name="tag_followed_once"),
            models.CheckConstraint(
                condition=models.Q(question=None, tag__isnull=False)
                | models.Q(question__isnull=False, tag=None),
                name="follows_a_question_or_a_tag",
            ),
        ]

    def __str__(self) -> str:
        subject = f"tag {self.tag_id}" if self.tag_id else f"question {self.question_id}"
        return f"user {self.user_id} {'follows' if self.is_following else 'left'} {subject}"


class Notification(models.Model):
    """Tells one member of one event, in the inbox or by mail. It points at a post and copies nothing."""

    class Kind(models.TextChoices):
        ANSWER = "answer", "Answers in threads that you follow"
        COMMENT = "comment", "Comments in threads that you follow"
        MENTION = "mention", "Mentions of you"
        ACCEPTED = "accepted", "Accepted answers, yours or in threads that you follow"
        MERGE = "merge", "Merges of your questions"
        HIDDEN = "hidden", "Posts of yours that a moderator hides"
        SOLVED = "solved", "Solutions to threads like yours"
        TAGGED = "tagged", "New questions with tags that you follow"

    user = models.ForeignKey("User", models.CASCADE, related_name="notifications", db_index=False)
    event = models.ForeignKey("Event", models.CASCADE, related_name="+", db_index=False)
    kind = models.TextField(choices=Kind)
    post = models.ForeignKey("Post", models.CASCADE, related_name="+")
    # The thread that the member's question was merged into, or their own that the solved one is like.
    other = models.ForeignKey("Question", models.CASCADE, null=True, related_name="+")
    in_inbox = models.BooleanField(default=True)
    read_at = models.DateTimeField(null=True)
    mail_due_at = models.DateTimeField(null=True)  # null once there is nothing to send
    mail_attempts = models.PositiveSmallIntegerField(default=0)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["event", "user"], name="told_of_an_event_once"),
            models.UniqueConstraint(
                fields=["post", "kind", "user"],
                condition=~models.Q(kind__in=["merge", "hidden"]),
                name="told_of_a_post_once",
            ),
        ]
        indexes = [
            models.Index(fields=["user", "-id"], name="newest_notifications"),
            models.Index(
                fields=["user"], condition=models.Q(in_inbox=True, read_at=None), name="unread_notifications"
            ),
            models.Index(
                fields=["mail_due_at"], condition=models.Q(mail_due_at__isnull=False), name="mail_to_send"
            ),
        ]

    def __str__(self) -> str:
        return f"{self.kind} for user {self.user_id}"


class Preference(models.Model):
    """How a member hears of one kind of thing. With no row, they hear both ways."""

    user = models.ForeignKey("User", models.CASCADE, related_name="preferences", db_index=False)
    kind = models.TextField(choices=Notification.Kind)
    inbox = models.BooleanField(default=True)
    email = models.BooleanField(default=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["user", "kind"], name="one_preference_a_kind")]

    def __str__(self) -> str:
        return f"{self.kind} for user {self.user_id}"


class Errand(models.Model):
    """An event that a task has yet to act on. Written with it, so the order of commits does not matter."""

    task = models.TextField()
    event = models.ForeignKey("Event", models.CASCADE, related_name="+")
    due_at = models.DateTimeField(default=timezone.now)
    attempts = models.PositiveIntegerField(default=0)

    def __str__(self) -> str:
        return f"{self.task} for event {self.event_id}"
