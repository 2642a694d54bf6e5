"""Tells other systems what happens in the forum. docs/webhooks.md describes it from outside."""
