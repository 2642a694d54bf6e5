"""Takes the failing cell out of a Jupyter notebook."""

import json
import re
from typing import Any

from pastes.fencing import fenced
from pastes.repairing.characters import COLOUR_CODES

_Json = dict[str, Any]

_NOTEBOOK_START = re.compile(r'\s{0,20}\{\s{0,20}"(?:cells|nbformat|metadata)"\s{0,20}:')
_WORD = re.compile(r"[\w.+-]{1,30}")
_PRINTED_TRACEBACK = "Traceback (most recent call last)"
_MALFORMED = "This notebook is damaged or cut short. Save it again, or paste the error."
_NO_FAILURE = (
    "No cell of this notebook shows an error. Run it until it fails and save it, or paste the error."
)


class NotebookError(ValueError):
    """The notebook cannot be read, or shows no failure."""


def looks_like_notebook(text: str) -> bool:
    """Whether a text is a notebook whatever its name, as when it comes through a pipe."""
    return bool(_NOTEBOOK_START.match(text)) and '"nbformat"' in text and '"cell_type"' in text


def failing_cell(text: str) -> str:
    """Markdown holding the failing cell's source, its traceback and the kernel's version."""
    notebook = _load(text)
    failures = [(cell, output) for cell in _cells(notebook) if (output := _failure(cell))]
    if not failures:
        raise NotebookError(_NO_FAILURE)
    # Cells are run in any order, and the failure that brought someone here is their latest.
    cell, output = max(failures, key=lambda failure: _run_number(failure[0]))
    language, version = _kernel(notebook)
    source = _joined(cell.get("source", cell.get("input")))
    blocks = [fenced(source, language)] if source.strip() else []
    blocks.append(fenced(COLOUR_CODES.sub("", output), "text"))
    if language == "python" and version:
        blocks.append(f"Python {version}")
    return "\n\n".join(blocks) + "\n"


def _load(text: str) -> _Json:
    try:
        notebook = json.loads(text)
    except (ValueError, RecursionError) as error:
        raise NotebookError(_MALFORMED) from error
    if not isinstance(notebook, dict) or not isinstance(
        notebook.get("cells", notebook.get("worksheets")), list
    ):
        raise NotebookError(_MALFORMED)
    return notebook


def _cells(notebook: _Json) -> list[_Json]:
    """The cells, which notebooks before format 4 keep in worksheets."""
    sheets = _objects(notebook.get("worksheets")) or [notebook]
    return [cell for sheet in sheets for cell in _objects(sheet.get("cells"))]


def _failure(cell: _Json) -> str | None:
    """The error that a cell raised or, failing that, one that its `!python train.py` printed."""
    outputs = _objects(cell.get("outputs"))
    for output in outputs:
        if output.get("output_type") in ("error", "pyerr") and output.get("ename") != "KeyboardInterrupt":
            traceback = _joined(output.get("traceback"), "\n")
            return traceback or f"{_joined(output.get('ename'))}: {_joined(output.get('evalue'))}"
    printed = "".join(_joined(output.get("text")) for output in outputs)
    start = printed.find(_PRINTED_TRACEBACK)
    return None if start == -1 else printed[printed.rfind("\n", 0, start) + 1 :]


def _run_number(cell: _Json) -> int:
    number = cell.get("execution_count", cell.get("prompt_number"))
    return number if isinstance(number, int) else 0


def _kernel(notebook: _Json) -> tuple[str, str]:
    """The kernel's language and its version, each only if it is a plain word."""
    info = _object(_object(notebook.get("metadata")).get("language_info"))
    language, version = _joined(info.get("name")), _joined(info.get("version"))
    language = language.lower() if _WORD.fullmatch(language) else "python"
    return language, version if _WORD.fullmatch(version) else ""


def _joined(value: object, separator: str = "") -> str:
    """A notebook's text, which is stored as one string or as a list of them."""
    if isinstance(value, list):
        return separator.join(line for line in value if isinstance(line, str))
    return value if isinstance(value, str) else ""


def _object(value: object) -> _Json:
    return value if isinstance(value, dict) else {}


def _objects(value: object) -> list[_Json]:
    return [item for item in value if isinstance(item, dict)] if isinstance(value, list) else []
