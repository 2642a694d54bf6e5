import codecs
import gzip
import json
import random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pastes.files import UnreadableFile, decode, text_of

LOG = "Époque 3 — “loss” is 5 €\r\nValueError: größe\n"


def notebook(*cells, version="3.11.4"):
    metadata = {"language_info": {"name": "python", "version": version}}
    return json.dumps({"cells": cells, "metadata": metadata, "nbformat": 4}).encode()


def cell(source, *outputs, run=1):
    return {"cell_type": "code", "execution_count": run, "source": source, "outputs": outputs}


def error(*traceback, name="KeyError"):
    return {"output_type": "error", "ename": name, "evalue": "'x'", "traceback": traceback}


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16-le", "utf-16-be", "utf-32-le", "utf-32-be"])
@pytest.mark.parametrize("mark", ["", "\ufeff"], ids=["unmarked", "marked"])
@pytest.mark.parametrize("text", [LOG, "训练时出现错误，请帮忙看看 KeyError: 'x' 😀\n", "Killed"])
def test_every_unicode_encoding_gives_the_same_text(encoding, mark, text):
    assert text_of("run.log", (mark + text).encode(encoding)) == text


def test_carriage_returns_end_the_lines_of_a_file_that_has_no_newline():
    assert text_of("run.log", b"import torch\r\rKeyError: 1\r") == "import torch\n\nKeyError: 1\n"


def test_windows_1252_is_read():
    assert decode(LOG.encode("cp1252")) == LOG


def test_a_few_broken_bytes_do_not_spoil_utf_8():
    assert decode(LOG.encode() + b"caf\xe9 \x81") == LOG + "café \x81"


def test_a_utf_16_file_that_was_cut_mid_character_keeps_the_rest():
    assert decode(codecs.BOM_UTF16_LE + LOG.encode("utf-16-le")[:-1]) == LOG[:-1] + "\ufffd"


@pytest.mark.parametrize("text", ["", "a\0b is wrong", "\0" * 5000 + LOG, "\x1b[31m=\b\b\b\r" * 50 + LOG])
def test_stray_nuls_and_terminal_codes_are_still_text(text):
    assert text_of("run.log", text.encode()) == text


@pytest.mark.parametrize(
    "data", [gzip.compress(LOG.encode()), b"\x89PNG\r\n\x1a\n", random.Random(1).randbytes(4000), bytes(100)]
)
def test_a_binary_file_is_refused(data):
    with pytest.raises(UnreadableFile, match="not a text file"):
        text_of("run.log", data)


def test_a_notebook_gives_its_failing_cell_and_its_python():
    failing = cell(["d = {}\n", "d['x']"], error("\x1b[0;31mKeyError\x1b[0m  Traceback", "KeyError: 'x'"))
    assert text_of("Run.IPYNB", notebook(cell("import os"), failing)) == (
        "```python\nd = {}\nd['x']\n```\n\n"
        "```text\nKeyError  Traceback\nKeyError: 'x'\n```\n\n"
        "Python 3.11.4\n"
    )


def test_the_failure_that_was_run_last_is_chosen():
    text = text_of("a.ipynb", notebook(cell("late()", error("E"), run=9), cell("early()", error("E"), run=2)))
    assert "late()" in text
    assert "early()" not in text


def test_a_traceback_printed_by_a_script_counts_as_a_failure():
    printed = {
        "output_type": "stream",
        "text": ["epoch 1\n", "Traceback (most recent call last):\n", "OSError\n"],
    }
    text = text_of("a.ipynb", notebook(cell("!python train.py", printed)))
    assert "```text\nTraceback (most recent call last):\nOSError\n```" in text


def test_backticks_in_a_cell_cannot_close_its_fence():
    assert text_of("a.ipynb", notebook(cell("s = '''\n```\n'''", error("E")))).startswith("````python\n")


def test_a_notebook_is_recognised_without_its_name():
    assert text_of("-", notebook(cell("f()", error()))).startswith(
        "```python\nf()\n```\n\n```text\nKeyError: 'x'"
    )


@pytest.mark.parametrize("outputs", [(), (error("stopped", name="KeyboardInterrupt"),)])
def test_a_notebook_without_a_failure_is_refused(outputs):
    with pytest.raises(UnreadableFile, match="No cell"):
        text_of("a.ipynb", notebook(cell("f()", *outputs)))


@pytest.mark.parametrize("data", [b"", b'{"cells": [', b"[]", b'{"cells": 3}', b"[" * 100_000])
def test_a_malformed_notebook_is_refused(data):
    with pytest.raises(UnreadableFile, match="damaged"):
        text_of("a.ipynb", data)


@settings(derandomize=True, deadline=None)
@given(st.binary())
def test_any_bytes_decode_to_text_that_can_be_encoded_again(data):
    text = decode(data)
    assert text.encode().decode() == text


JUNK = st.recursive(
    st.none() | st.integers() | st.text(max_size=5), lambda inner: st.lists(inner, max_size=3)
)


@settings(derandomize=True, deadline=None)
@given(source=JUNK, traceback=JUNK, run=JUNK, version=JUNK)
def test_a_failing_cell_is_found_whatever_its_fields_hold(source, traceback, run, version):
    data = notebook(cell(source, error() | {"traceback": traceback}, run=run), version=version)
    assert "```text\n" in text_of("a.ipynb", data)
