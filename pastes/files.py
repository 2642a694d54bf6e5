"""Turns a file's bytes into the text that its owner saw."""

import codecs
import re

from pastes.fencing import fenced
from pastes.notebooks import NotebookError, failing_cell, looks_like_notebook

# UTF-32 comes first, because its little-endian mark begins with UTF-16's.
_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32-le"),
    (codecs.BOM_UTF32_BE, "utf-32-be"),
    (codecs.BOM_UTF16_LE, "utf-16-le"),
    (codecs.BOM_UTF16_BE, "utf-16-be"),
    (codecs.BOM_UTF8, "utf-8"),
)
_SAMPLE = 8192
_LEAST_PLAIN_SHARE = 0.2

# Windows reads its code page's five unassigned bytes as the control characters of the same number.
_WINDOWS_1252 = "".join(bytes([byte]).decode("cp1252", errors="ignore") or chr(byte) for byte in range(256))
_STRAY_BYTE = re.compile("[\udc80-\udcff]")
_STRAY_BYTES_AS_WINDOWS_1252 = {0xDC00 + byte: _WINDOWS_1252[byte] for byte in range(0x80, 0x100)}

_PLAIN = re.compile(r"[ -~\t\r\n]")
# Control characters that no terminal prints. Bell, backspace and escape are left out: progress bars use them.
_UNPRINTED = re.compile(r"[\x01-\x06\x0e-\x1a\x1c-\x1f]")
_MOST_UNPRINTED = 0.03
# Archives, images, and the files that sit next to a log in a training run's folder.
_BINARY_SIGNATURES = (
    *(b"PK\x03\x04", b"\x1f\x8b", b"%PDF-", b"\x7fELF"),
    *(b"\x89PNG", b"\xff\xd8\xff", b"GIF87a", b"GIF89a"),
    *(b"\x93NUMPY", b"\x89HDF", b"GGUF\x03", b"\x80\x02", b"\x80\x03", b"\x80\x04", b"\x80\x05"),
)


class UnreadableFile(ValueError):
    """The file holds no text to read. The message says why, and what to do."""


def text_of(name: str, data: bytes) -> str:
    """A file's text or, of a notebook, its failing cell as Markdown."""
    text = _readable_text(data)
    return _notebook_markdown(name, text) or text


def markdown_of(name: str, data: bytes) -> str:
    """The same, to put into a post. A log is output and never Markdown, so it is fenced."""
    text = _readable_text(data)
    if not text.strip():
        raise UnreadableFile("This file is empty.")
    return _notebook_markdown(name, text) or fenced(text)


def decode(data: bytes) -> str:
    """Decode UTF-8, UTF-16, UTF-32 or Windows-1252, whichever the bytes are. Line ends are left alone."""
    for mark, encoding in _MARKS:
        if data.startswith(mark):
            return _decode_as(data.removeprefix(mark), encoding)
    return _decode_as(data, _wide_encoding(data[:_SAMPLE]) or "utf-8")


def _readable_text(data: bytes) -> str:
    text = decode(data)
    if data.startswith(_BINARY_SIGNATURES) or _is_binary(text[:_SAMPLE]):
        raise UnreadableFile(
            "This is not a text file. Use a log, a text file or a notebook, or paste the error."
        )
    # Beside newlines, a lone carriage return redraws a progress bar. With none, it ends a line.
    return text if "\n" in text else text.replace("\r", "\n")


def _notebook_markdown(name: str, text: str) -> str | None:
    if not name.lower().endswith(".ipynb") and not looks_like_notebook(text):
        return None
    try:
        return failing_cell(text)
    except NotebookError as error:
        raise UnreadableFile(str(error)) from error


def _decode_as(data: bytes, encoding: str) -> str:
    if encoding != "utf-8":
        return data.decode(encoding, errors="replace")
    # Logs mix the output of several programs, so each byte that is not UTF-8 is read as Windows-1252.
    text = data.decode(errors="surrogateescape")
    return text.translate(_STRAY_BYTES_AS_WINDOWS_1252) if _STRAY_BYTE.search(text) else text


def _wide_encoding(sample: bytes) -> str | None:
    """The encoding of an unmarked file, if its zero bytes are the padding of ASCII characters."""
    if b"\0" not in sample:
        return None
    for encoding in ("utf-32-le", "utf-32-be"):
        # Nearly all other groups of four bytes lie beyond Unicode.
        text = sample[: len(sample) // 4 * 4].decode(encoding, errors="replace")
        if _PLAIN.search(text) and "\ufffd" not in text:
            return encoding
    counts = {
        each: len(_PLAIN.findall(sample.decode(each, "replace"))) for each in ("utf-16-le", "utf-16-be")
    }
    encoding = max(counts, key=counts.__getitem__)
    # A few stray NULs in a narrow file also read as ASCII here, so ASCII must be a fair share of the text.
    return encoding if counts[encoding] > len(sample) * _LEAST_PLAIN_SHARE / 2 else None


def _is_binary(sample: str) -> bool:
    # A crash can leave a block of NULs in a log, so only the rest is judged.
    rest = sample.replace("\0", "")
    if not rest:
        return bool(sample)
    return len(_UNPRINTED.findall(rest)) > max(2, len(rest) * _MOST_UNPRINTED)
