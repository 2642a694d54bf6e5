"""Takes a purged secret out of what people told triage. Reports and the index are made again instead."""

from typing import Any

from django.db.models import Q

from forum.erasing import Eraser
from forum.models import Post
from triage.models import Correction, Suggestion


def erase_copies(*, post: Post, eraser: Eraser, **kwargs: Any) -> None:
    eraser.rows(Correction.objects.filter(question=post.question_id), "facts", "error")
    notes = Suggestion.objects.filter(Q(question=post.question_id) | Q(other=post.question_id))
    eraser.rows(notes, "note")
