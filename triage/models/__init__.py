from triage.models import duplicates, teaching  # noqa: F401
from triage.models.feedback import Correction, Verdict
from triage.models.index import IndexEntry, Resemblance, TermCount
from triage.models.reports import Report

__all__ = ["Correction", "IndexEntry", "Report", "Resemblance", "TermCount", "Verdict"]
