"""The audit log as pages and the API give it: events as sentences, and their undoing."""
