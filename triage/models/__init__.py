from triage.models.duplicates import Rejection, Suggestion
from triage.models.feedback import Correction, Verdict
from triage.models.index import Facet, IndexEntry, Resemblance, TermCount
from triage.models.reports import Report
from triage.models.teaching import TaughtCause

__all__ = [
    "Correction", "Facet", "IndexEntry", "Rejection", "Report", "Resemblance", "Suggestion",
    "TaughtCause", "TermCount", "Verdict",
]  # fmt: skip
