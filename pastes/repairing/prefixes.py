"""Takes off what loggers, launchers and containers put before each line."""

import re
from collections import Counter
from itertools import pairwise

from pastes.prose import opens_with_link
from pastes.repairing.lines import Line

_LEVEL = r"(?:DEBUG|INFO|WARNING|WARN|ERROR|CRITICAL|FATAL)"
_CLOCK = r"\d\d?:\d\d:\d\d(?:[.,:]\d{1,9})?"
_TIME = rf"(?:\d{{4}}[-/]\d\d[-/]\d\d[ T_]{_CLOCK}(?:Z|[+-]\d\d:?\d\d)?|\d\d[-/]\d\d(?:/\d{{4}})? {_CLOCK})"
_SOURCE = r"[\w./-]{1,200}+: ?\d{1,6}"

# Prefixes that say which process wrote the line
_WRITERS = (
    r"\[(?:rank|default)\d{1,5}\]:",  # [rank0]:
    # (RayWorker pid=12, ip=10.0.0.1), (MapWorker(Map(embed)) pid=12)
    r"\((?:[\w:. =-]{0,60}|\w{1,40}+\([\w()<>.-]{1,100}+ )pid=\d{1,9}(?:, ip=[\w.*:]{3,40})?\)",
    r"\[\d{1,5},\d{1,5}\]<std(?:err|out)>:",  # [1,0]<stderr>:
)
# After a time, a bare level belongs to the prefix too: "- trainer - ERROR -", "ERROR train.py:18:"
_AFTER_LEVEL = rf" {{1,5}}[-|](?: std\w+ \|)?| {_SOURCE}(?::| --)|:"
_LEVEL_AFTER_TIME = rf"(?: (?:- )?(?:[\w.]{{1,60}} - )?{_LEVEL}(?:{_AFTER_LEVEL})?(?= |$))?"
_STAMPS = (
    rf"{_LEVEL} {_TIME}(?: \[?{_SOURCE}\])?",  # ERROR 01-31 10:00:00 [core.py:12]
    rf"\[{_TIME}[\w :-]{{0,30}}\]:?(?! {_LEVEL} \d\d-){_LEVEL_AFTER_TIME}",  # [2025-01-31 10:00:00 TP0]
    rf"\[{_TIME}\]|{_TIME}(?= {_LEVEL} \d\d-)",  # a time stacked on the first kind
    rf"{_TIME}(?::| -| \|)?{_LEVEL_AFTER_TIME}",  # 2025-01-31 10:00:00,123 - ERROR -
    rf"[A-Z][a-z]{{2}} [ \d]\d {_CLOCK}(?: \S{{1,60}} \S{{1,60}}\]:)?",  # Jan 31 10:00:00 host app[7]:
    rf"\[?[IWEF]\d{{3,8}} {_CLOCK} {{1,8}}(?:\d{{1,20}} )?{_SOURCE}\]",  # E0131 10:00:00.123 77 net.cc:12]
    rf"\[?[IWEF] {_SOURCE}\]",  # F tensorflow/core/a.cc:12]
    rf"{_LEVEL}:[\w.-]{{1,80}}:",  # ERROR:root:
    rf"\[{_LEVEL}(?: ?|\|{_SOURCE})\]:?",  # [ERROR]
    r"\[ {0,5}\d{1,7}\.\d{6}\]",  # [   12.345678], from dmesg
)
_WRITER = re.compile("|".join(_WRITERS))
_PREFIX = re.compile(rf" {{0,8}}+(?:{'|'.join(_WRITERS + _STAMPS)}) ?")
_MAX_STACKED = 6
# What Ray puts after a line that several workers printed
_REPEATS = re.compile(r" \[repeated \d{1,9}x across cluster\](?: \(Ray deduplicates .{0,400})?$")

# Whatever stands before a frame, and also starts the line above it, is a prefix, even one never seen before.
_FRAME_MARK = re.compile(r' (?:File "[^"]{1,300}+", line \d|-{1,6}> +\d|│ |E {3})')
_LONGEST_LEARNT = 120
_DIGITS = re.compile(r"\d+")
_MAX_LEARNT = 6
_GROUP_GUTTER = re.compile(r" {0,24}(?:\| ?|\+ (?=Exception Group))")


def strip_prefixes(lines: list[Line]) -> None:
    for line in lines:
        _strip_known(line)
    if learnt := _learn_prefixes(lines):
        for line in lines:
            _strip_learnt(line, learnt)
    _strip_group_gutters(lines)


def _strip_known(line: Line) -> None:
    end = 0
    for _ in range(_MAX_STACKED):
        prefix = _PREFIX.match(line.text, end)
        if prefix is None:
            break
        end = prefix.end()
    if end and not opens_with_link(line.text):
        taken = line.drop(end)
        line.prefix += taken
        line.writer += "".join(_WRITER.findall(taken))
        if line.writer and "x across cluster]" in line.text:
            line.text = _REPEATS.sub("", line.text)


def _learn_prefixes(lines: list[Line]) -> re.Pattern[str] | None:
    shapes: Counter[str] = Counter()
    for above, line in pairwise(line for line in lines if line.text):
        mark = _FRAME_MARK.search(line.text, 0, _LONGEST_LEARNT + 320)
        lead = line.text[: mark.start()].strip() if mark else ""
        # The edges of boxes and pytest's "E" are for their own readers.
        if not lead.strip("│|+E ") or len(lead) > _LONGEST_LEARNT or lead.startswith("│"):
            continue
        shape = _DIGITS.sub("0", lead)
        if _DIGITS.sub("0", above.text[: 2 * _LONGEST_LEARNT]).lstrip().startswith(shape):
            shapes[shape] += 1
    longest_first = sorted((shape for shape, _ in shapes.most_common(_MAX_LEARNT)), key=len, reverse=True)
    patterns = [re.escape(shape).replace("0", r"\d++") for shape in longest_first]
    return re.compile(rf" {{0,8}}(?:{'|'.join(patterns)})(?: |$)") if patterns else None


def _strip_learnt(line: Line, learnt: re.Pattern[str]) -> None:
    if prefix := learnt.match(line.text):
        taken = line.drop(prefix.end())
        line.prefix += taken
        if taken.rstrip().endswith(":") and taken.count(":") == 1:  # a host or a task number: "node3:"
            line.writer += taken.strip()
        _strip_known(line)


def _strip_group_gutters(lines: list[Line]) -> None:
    """An exception group draws a bar down its left side, as do Markdown tables, which must keep theirs."""
    inside = False
    for line in lines:
        text = line.text.lstrip()
        if not text.startswith(("|", "+")):
            inside = False
            continue
        inside = inside or "Traceback (most" in text or text.startswith(("|   File ", "| File ", "+-+-"))
        if inside and (gutter := _GROUP_GUTTER.match(line.text)):
            line.drop(gutter.end())
            line.prefix += "|"
