"""Finds the likely causes of a post's error in a catalogue of Markdown files. Needs no Django."""

from triage.causes.fields import CatalogueError
from triage.causes.loader import load_catalogue
from triage.causes.matcher import MATCHER_VERSION, find_causes
from triage.causes.model import FAMILIES, Cause, Confidence

__all__ = [
    "FAMILIES",
    "MATCHER_VERSION",
    "CatalogueError",
    "Cause",
    "Confidence",
    "find_causes",
    "load_catalogue",
]
