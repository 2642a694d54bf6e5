"""A taught cause hangs on an example post. Its fingerprint is only ever derived from that."""

import pastes
from forum.models import Post, Revision
from triage.models import TaughtCause
from triage.readings import added_to, correction_of, find_error, read_question
from triage.similar import index
from triage.similar.profile import keys_of


def reader_version() -> str:
    return f"{pastes.VERSION}-{index.VERSION}"


def fingerprint_of(error: pastes.Error | None) -> str:
    """The index's kind, which also knows a message that is quoted without its class."""
    return keys_of([], main=error)[0] if error else ""


def read_example(example: Post) -> pastes.Reading:
    return read_question(example, correction_of(example))


def anchor(cause: TaughtCause, reading: pastes.Reading) -> None:
    """Pins the cause to its example as it is now, which gave this reading. Does not save."""
    error = reading.error
    cause.example_revision = cause.example.revision
    cause.error = {"type": error.type, "message": error.message} if error else {}
    cause.fingerprint, cause.reader_version = fingerprint_of(error), reader_version()


def current_fingerprint(cause: TaughtCause) -> str:
    """Derives it again, and stores it, if another version of the reader made it."""
    if cause.reader_version != reader_version():
        cause.fingerprint, cause.reader_version = fingerprint_of(_error_in_example(cause)), reader_version()
        cause.save(update_fields=["fingerprint", "reader_version"])
    return cause.fingerprint


def _error_in_example(cause: TaughtCause) -> pastes.Error | None:
    if not cause.error:
        return None
    revision = Revision.objects.get(post=cause.example_id, number=cause.example_revision)
    reading = pastes.read(revision.body, title=revision.title, followups=added_to(cause.example))
    position = find_error(cause.error, reading)
    if position is not None:
        return reading.errors[position]
    # A newer reader may end the message elsewhere.
    if reading.error and reading.error.type == cause.error["type"]:
        return reading.error
    # The revision was purged, or the error stood in a reply that is gone.
    return pastes.Error(cause.error["type"], cause.error["message"])
