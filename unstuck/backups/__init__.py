"""Backups: making one, restoring one, and taking one before an upgrade."""
