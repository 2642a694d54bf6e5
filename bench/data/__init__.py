"""Makes the data that is measured. Each step is a process of its own, with one forum's settings."""

MEMBER = "bench-member"
ADMIN = "bench-admin"
LONG_THREAD = "bench:long-thread"  # its id in the source
LONG_THREAD_ANSWERS = 500
TIMES = 10
