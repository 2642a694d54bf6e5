"""The headers that many routes have."""

IDEMPOTENCY_KEY = {
    "name": "Idempotency-Key",
    "in": "header",
    "description": "Such as a UUID. A repeat with the same key gets the first reply, and does nothing.",
    "schema": {"type": "string", "pattern": "^[ -~]+$", "maxLength": 255},
}
REPLAYED = {
    "description": "Present on the reply to a repeat.",
    "schema": {"type": "string", "enum": ["true"]},
}
RETRY_AFTER = {"description": "Seconds to wait.", "required": True, "schema": {"type": "integer"}}
