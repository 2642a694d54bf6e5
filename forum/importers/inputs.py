"""Recognises what a path or an address holds, and hands it to that format's reader."""

import os
import re
import shutil
import sys
from collections.abc import Iterable, Iterator
from contextlib import nullcontext
from pathlib import Path
from urllib.parse import urlsplit

from forum.importers import discourse, github, jsonl, sites, stackexchange, text
from forum.importers.context import Context
from forum.importers.fields import Fields, is_web_address
from forum.importers.files import File
from forum.importers.json_values import looks_like_json, read_values
from forum.importers.records import Item, Problem, Skipped, Unreadable

JSON_SUFFIXES = {".json", ".jsonl", ".ndjson"}
TEXT_SUFFIXES = {".txt", ".md", ".markdown", ".log"}
FILE_ADDRESS = re.compile(r"\.(?:jsonl|ndjson|gz|bz2|xz|7z|xml|txt|md)$", re.IGNORECASE)
ABOUT_THE_FOLDER = re.compile(r"(?:readme|licen[cs]e)(?:\.|$)")
RECORDS = re.compile(  # objects that have an id, and something of a thread
    r'(?=[\s\[]*\{\s*")(?=.*"(?:id|number)"\s*:).*"(?:title|body|cooked)"\s*:', re.DOTALL
)
UNKNOWN = "this is not JSON Lines, a Stack Exchange dump, Discourse's or GitHub's JSON, or a .txt or .md file"


def read(names: Iterable[str], context: Context) -> Iterator[Item]:
    """An input that cannot be read is a problem, and the others still come in."""
    files: list[File] = []
    for name in names:
        try:
            if "://" in name and not is_web_address(name):
                raise Unreadable("only http and https addresses can be fetched")
            if is_web_address(name) and not FILE_ADDRESS.search(urlsplit(name).path):
                yield from sites.read(name, context)
            elif Path(name).is_dir():
                yield from _read_folder(name, context)
            else:
                files.append(_on_disk(name, context.scratch / f"input-{len(files)}", context))
        except Unreadable as reason:
            yield Problem(name, str(reason))
        except OSError as error:
            yield Problem(name, error.strerror or str(error))
    yield from _read_files(files, context)


def _on_disk(name: str, copy: Path, context: Context) -> File:
    """A file is opened once to recognise it and again to read it, so a download or a pipe is copied."""
    if is_web_address(name):
        context.progress("Downloading", None)
        sites.new_client(context).download(name, copy)
        return File(copy, name.partition("?")[0])
    if name != "-" and Path(name).is_file():
        return File(Path(name), name)
    with (
        nullcontext(sys.stdin.buffer) if name == "-" else Path(name).open("rb") as pipe,
        copy.open("wb") as file,
    ):
        shutil.copyfileobj(pipe, file)
    return File(copy, "standard input" if name == "-" else name)


def _read_folder(name: str, context: Context) -> Iterator[Item]:
    failures: list[OSError] = []
    found = False
    for folder, folders, names in os.walk(name, onerror=failures.append):
        folders[:] = sorted(each for each in folders if not each.startswith((".", "__MACOSX")))
        paths = (Path(folder, each) for each in sorted(names) if not each.startswith("."))
        files = [File(path, str(path)) for path in paths if path.is_file()]
        wanted = [file for file in files if _belongs(file)]
        found = found or bool(wanted)
        if len(wanted) < len(files):
            yield Skipped("files of other kinds", len(files) - len(wanted))
        yield from _read_files(wanted, context)
    yield from (Problem(error.filename, error.strerror or str(error)) for error in failures)
    if not (found or failures):
        raise Unreadable("this folder holds no file that can be imported")


def _belongs(file: File) -> bool:
    is_text = file.suffix in TEXT_SUFFIXES and not ABOUT_THE_FOLDER.match(file.base_name)
    return is_text or file.suffix in JSON_SUFFIXES or stackexchange.is_part(file)


def _read_files(files: list[File], context: Context) -> Iterator[Item]:
    parts = []
    for file in files:
        try:
            if stackexchange.is_part(file):
                parts.append(file)
            else:
                yield from _read_file(file, context)
        except Unreadable as reason:
            yield Problem(file.name, str(reason))
    yield from stackexchange.read(parts, context)


def _read_file(file: File, context: Context) -> Iterator[Item]:
    start = file.start()
    if not start:
        return iter([Skipped("empty files")])
    # A question may open with a printed tensor or a line of a JSON log.
    is_question = file.suffix in TEXT_SUFFIXES and not RECORDS.match(start)
    if file.suffix in JSON_SUFFIXES or (looks_like_json(start) and not is_question):
        return _read_json(file, start, context)
    if file.suffix in TEXT_SUFFIXES or (not file.suffix and "\0" not in start):
        return text.read(file)
    raise Unreadable(UNKNOWN)


def _read_json(file: File, start: str, context: Context) -> Iterator[Item]:
    with file.open() as (stream, fraction):
        previous = 0
        for number, (line, value) in enumerate(read_values(stream, start), 1):
            context.progress(f"Reading {Path(file.name).name}", fraction())
            where = f"{file.name}, line {line}" + (f", record {number}" if line == previous else "")
            previous = line
            try:
                if isinstance(value, Unreadable):
                    raise value
                yield from _read_record(Fields(value), where, context)
            except Unreadable as reason:
                yield Problem(where, str(reason))


def _read_record(record: Fields, where: str, context: Context) -> Iterable[Item]:
    if "post_stream" in record:
        return discourse.read_topic(record, where, context)
    if discourse.is_post(record):
        return discourse.read_post(record, where, context)
    if "topic_list" in record:
        listed = len(record.child("topic_list").items("topics"))
        return [Skipped("titles in a Discourse listing, which has no posts (import the site's URL)", listed)]
    if "issue_url" in record and "title" not in record:
        return github.read_comment(record, where, context)
    if github.is_issue(record):
        return github.read_issue(record, where, context)
    return [jsonl.read_thread(record, where, context)]
