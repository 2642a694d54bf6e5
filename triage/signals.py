"""What triage announces. `claim` is the report as its worker took it."""

from django.dispatch import Signal

# A result was stored, in the transaction that is still open.
# Arguments: `claim`, and the `seconds` that the engine took.
report_stored = Signal()

# A post ran out of attempts. Argument: `claim`.
report_failed = Signal()
