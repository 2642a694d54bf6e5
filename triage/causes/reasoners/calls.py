"""Reads the asker's own failing line."""

from triage.causes.model import Findings
from triage.causes.patterns import Pattern
from triage.causes.reasoners.model import Values, flags, reasoner
from triage.causes.subject import Subject

# self.fc(, self.layers[2](, self.head.proj(
_ATTRIBUTE_CALL = Pattern(r"(?P<layer>\bself(?:\.\w+|\[\w+\])+)\(")
# the `train=` of f(x, train=True)
_KEYWORD_ARGUMENT = Pattern(r"[(,] ?(?P<name>\w+) ?=")
# The files through which torch calls any layer. They say nothing about which one it was.
_DISPATCH_FILES = ("module.py", "functional.py")


@reasoner(gives="layer")
def called_layer(values: Values, subject: Subject) -> Findings:
    """The layer that failed, if the asker's line calls just one, and that one holds no others."""
    calls = {found.values["layer"] for found in _ATTRIBUTE_CALL.search_all(subject.line)}
    entered = {frame.file for frame in subject.inner_frames if not frame.file.endswith(_DISPATCH_FILES)}
    if len(calls) != 1 or len(entered) > 1:
        return Findings()
    return Findings({"layer": calls.pop()})


@reasoner(takes="keyword", gives="unpacked")
def keyword_source(values: Values, subject: Subject) -> Findings:
    """A keyword argument that the asker's line does not spell out must have come from a dict."""
    written = {found.values["name"] for found in _KEYWORD_ARGUMENT.search_all(subject.line)}
    return flags(unpacked=values["keyword"] not in written)
