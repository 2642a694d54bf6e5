"""Sourced tables of what changed in which release, and of what fits together. See docs/releases.md."""

from triage.causes.releases.loader import digest, load_tables

__all__ = ["digest", "load_tables"]
