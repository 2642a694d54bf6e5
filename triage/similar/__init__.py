"""The one index, and how it finds threads like a post. docs/search.md explains the method."""
