"""How much may be written. Forms and the API enforce these; the database takes any length, for imports."""

TITLE = 300
BODY = 500_000
COMMENT = 5_000
EDIT_SUMMARY = 200
REASON = 500
ABOUT = 1_000
USERNAME = 30
TAG = 40
TAGS = 15
SHORTEST_SECRET = 6  # to purge: anything shorter is also in innocent text
SECRET = 20_000
SUSPENSION_DAYS = 3_650
