"""What the forum announces. Receivers run inside the writing transaction, under the thread's lock."""

from django.dispatch import Signal

# A post was written, edited, deleted or restored. Argument: `post`.
post_changed = Signal()

# Posts came in from another site. Nobody is waiting on them, or should hear of them. Argument: `posts`.
posts_imported = Signal()

# Questions are solved, or merged into one that is; perhaps they were before. Argument: `question_ids`.
threads_solved = Signal()

# Text was erased from a post and its history, so every copy of it must go too.
# Arguments: `post`, and the `eraser` that takes that text out of another.
post_purged = Signal()

# An event was written. Argument: `event`.
event_recorded = Signal()
