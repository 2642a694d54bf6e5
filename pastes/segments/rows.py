"""Says what one row of a post looks like, taken alone."""

import re
from enum import Enum, auto

from pastes.output import is_command, is_log
from pastes.prose import is_markdown, is_personal, is_remark, is_sentence, opens_with_link
from pastes.repairing import Line
from pastes.source import is_statement


class Look(Enum):
    BLANK = auto()
    PROSE = auto()
    PLAIN = auto()  # words that a person or a program might have written
    UNSURE = auto()  # not a sentence, and part of whatever it stands beside
    COMMENT = auto()  # or a Markdown heading
    CODE = auto()
    COMMAND = auto()
    LOG = auto()
    ENVIRONMENT = auto()


_ENVIRONMENT_ROWS = (
    r"[A-Za-z_][\w.-]*+(?:==\d\S*+| @ \S++)$",  # pip freeze
    r"[A-Za-z_][\w.-]*+ {2,}+v?\d[\w.+!-]*+(?: ++\S++){0,2}$",  # pip list, conda list
    r"Package ++Version|-{4,}+ -{4,}+|# packages in environment|# Name ++Version|\[(?:pip3?|conda)\] ",
    r"\+-{20,}+[-+]*+$|\|[-=+]{30,}+\|$",  # nvidia-smi
    r"\| ++(?:NVIDIA-SMI|GPU  |Fan  |Processes:|N/A |No running|\d++%? {2,})",
    r"Collecting environment information|Is debug build|(?:CUDA|ROCM) used to build|Python platform:",
    r"(?:GCC|Clang|CMake|Libc) version:|Is (?:CUDA|XNNPACK) available|(?:CUDA|HIP|MIOpen) runtime version",
    r"HSA (?:Agents|System Attributes)|Agent \d++$|\*{7}$|={10,11}$|/\S{1,200}/libcudnn\S++$",
    r"Nvidia driver version|Versions of relevant libraries|Vulnerability \w|GPU \d+: \w",
    r"-{4,}+\w+ Info-{4,}|Python dependencies:|threadpoolctl info:|Built with OpenMP|jax\.devices \(",
    r"[A-Za-z][\w ()/.#-]{1,40}(?::\s{3,}+|\s{2,}+: )\S",  # lscpu, rocminfo
    r"(?:jax|jaxlib|numpy|scipy|sklearn|pandas|pip|setuptools|joblib|matplotlib|Cython): ++\d",
)
_ENVIRONMENT = re.compile(rf"\s*+(?:{'|'.join(_ENVIRONMENT_ROWS)})")
_LIST_ITEM = re.compile(r"\s*+(?:[-*+•]|\d{1,2}[.)])\s++\S")
_TABLE_RULE = re.compile(r"\s*+\|?(?: ?:?-{2,40}:? ?\|)+(?: ?:?-{2,40}:? ?)?$")
_HEADING = re.compile(r"#{2,6} ++[^#]*+$")
_WORDS_ONLY = re.compile(r"[^\W\d_](?>(?:[^\W_]|[ ,.:;!?'\"()/&-])*)$")
# What a web page puts around its posts: "+6", "2 answers"
_COUNT = re.compile(r"\+\d{1,4}$|\d{1,6} [A-Za-z]{3,20}$")
_URL = re.compile(r"\s*+<?https?://\S++$")


def is_list_item(text: str) -> bool:
    return bool(_LIST_ITEM.match(text))


def is_table_rule(text: str) -> bool:
    return bool(_TABLE_RULE.match(text[:1000]))


def look_of(line: Line) -> Look:
    text = line.text[:1000]
    if line.prefix:
        return Look.LOG
    if not text:
        return Look.BLANK
    if line.quote.startswith(">>>"):
        return Look.CODE
    if opens_with_link(text) or (is_remark(text) and is_sentence(text)):
        return Look.PROSE
    if _ENVIRONMENT.match(text) and not is_statement(text):
        return Look.ENVIRONMENT
    if text.lstrip().startswith("#") and not text.startswith(("#include", "#define")):
        return Look.PROSE if _HEADING.match(text) else Look.COMMENT
    if is_log(text):
        return Look.LOG
    if is_command(text):
        return Look.COMMAND
    if is_statement(line.text):
        return Look.CODE
    return _look_of_words(text)


def _look_of_words(text: str) -> Look:
    if is_markdown(text) or is_list_item(text) or _URL.match(text) or text.startswith("`"):
        return Look.PROSE
    if text.startswith(("    ", "\t")):
        return Look.UNSURE
    if text.endswith(":") and text[0].isupper() and text.count(" ") > 1:
        return Look.PROSE
    if is_sentence(text) or _WORDS_ONLY.match(text.strip()) or _COUNT.match(text):
        introduces = text.endswith((":", "?"))
        return Look.PROSE if introduces or is_personal(text) else Look.PLAIN
    return Look.PROSE if is_personal(text) else Look.UNSURE
