"""Gives one failure one name, whoever meets it, with whatever data, in whatever shell."""

import hashlib
import re

from pastes.errors.sighting import MAX_MESSAGE
from pastes.model import Error
from pastes.repairing.characters import clean
from pastes.vocabulary import HINT

_READ_AT_MOST = 1_500
_MAX_LETTERS = 110

# Where and when it happened, which libraries put before what happened
_LEADING_NOISE = re.compile(
    r"""(?>(?: \s+ | \[\d\d:\d\d:\d\d\] | \[(?:Rank|rank|PG)[^\]]{0,80}\] | \{\{[^{}]{0,300}\}\}
      | \[?(?:[A-Z]:)?[\w./\\+-]{1,300}\.(?:cc|cpp|cu|cuh|h|c)(?::\d+|\(\d+\))+\]?:?
      | \d+\ root\ error\(s\)\ found\. | \(0\)\ [A-Za-z_ ]{5,30}: | \(Request\ ID:[^()]{0,120}\)
      | Exception\ encountered\ when\ calling\ (?:layer\ .{1,200}?\(type\ \w+\)|[\w.]{1,200}\(\))\.
    )*)""",
    re.VERBOSE,
)
# A line goes on in the next if it ends in a colon or a comma, or is long and breaks off mid-sentence.
_LINE_END = re.compile(r"(?<![:,])(?!(?<=[^\n]{60})\n[a-z])\n")
_TRAILER = re.compile(
    rf"\s(?!(?:Missing|Unexpected) key|size mismatch)(?:{HINT}|\[Op:|Did you mean|NCCL version)"
    r"| \((?:Triggered internally|Request ID)| \[repeated \d"
    r"| at (?:/|\.\./|[A-Za-z]:\\)\S+:\d"
)
# A full stop, or a word that starts a sentence: all that a flattened paste keeps of a line break
_SENTENCE_END = re.compile(
    r"(?<!\bvs)(?<!\be\.g)(?<!\bi\.e)(?<!\bv\.s)(?<!\.)[.!?](?! [KMGTP]i?B)(?= |$)"
    r"|(?<![:,]) (?=(?:The|This|Please|You|If|For|To|See|It|Try|Use|Make|Set|Note|Hint|Explanation)[ :])"
)

_QUOTED = re.compile(r"(?<!\w)[ub]?(['\"])([^'\"]{0,300})\1(?!\w)")
# What comes before a quoted name that is a library's and so tells failures apart
_LIBRARY_NAME_AFTER = re.compile(
    r"(?:module|named|attribute|import name|from|keyword argument|arguments?:?|operator|backend|class|type"
    r"|instances of|Could not run|package|function|[Oo]ption|Function) $"
)
_LIBRARY_WORD = re.compile(
    r"(?:torch|tf|tensorflow|keras|jax|numpy|np)\.[\w.]+|(?:u?int|b?float|complex)\d*|(?:cuda|cpu|mps|meta)(?::\d+)?"
    r"|str|bool|list|tuple|dict|set|bytes|NoneType|function|method|module|generator|Long|Float|Double|Half|Int|Byte"
    r"|Bool|Char|BFloat16|\w*Tensor|DataFrame|Series|\w*DataParallel|Sequential|\w+_(?:cpu|cuda)\w*|[<>=+*/-]{1,2}"
)
_SUBSTITUTIONS = tuple(
    (re.compile(pattern), placeholder)
    for pattern, placeholder in (
        (r"(?<=DataParallel' object has no attribute )'\w+'", "<name>"),
        (r"\b\w{1,10}://\S+", "<url>"),
        (r"(?<![\w.])[\w./+-]*/(lib[\w+-]+\.(?:so|dylib))", r"\1"),
        (r"(?<![\w>)\]])(?:[A-Za-z]:[\\/]|~?/|\.\.?[\\/])[^\s'\",;()]*[\w/]", "<path>"),
        (r"(?<![\w./\\-])[\w.-]++(?>(?:[/\\]++[\w.:-]++)+)", "<path>"),
        (
            r"(?<![\w.-])[\w.-]+\.(?:py|pt|pth|ckpt|h5|hdf5|keras|json|csv|txt|bin|pkl|npy|jpe?g|png|gguf|onnx)\b",
            "<path>",
        ),
        (r"\b0x[\da-fA-F]+\b|\b(?=[a-f]*\d)(?=\d*[a-f])[\da-f]{8,}(?:-[\da-f]{4,})*\b", "<id>"),
        # The class before a function's name, which Python adds only from 3.10 on
        (r"(?<![\w.])(?:[\w<>]++\.)+(?=\w+\(\) (?:got|missing|takes))", ""),
        (r"(?:(?<=state_dict for )|(?<=size mismatch for )|(?<=host=))[\w.]+", "<name>"),
        (r"(?<=of layer )(?!type)\w+|\b[A-Za-z]\w*_\d+\b(?::\d+)?|\b\w+_input\b", "<name>"),
        (r"(?<![\w.])\d[\d.]* ?(?:[KMGTP]i?B|bytes)\b", "<size>"),
        (
            r"(?:torch\.Size\(|TensorShape\()?[(\[](?![)\]]\s[a-z]|\):)"
            r"(?>(?:[\d\s,?.x*-]|None|(?<=\d)L)*)[)\]]\)?",
            "<shape>",
        ),
    )
)
_ERROR_CODE = r"(?:Errno|WinError|Error|error|code|status|[Ss]ignal):? \(?-?\d+|\b[45]\d\d (?:Client|Server)"
_NUMBER = re.compile(
    rf"({_ERROR_CODE})|(?<![A-Za-z\d_])-?\d+(?:[.,x]\d+)*(?:e[-+]?\d+)?(?:st|nd|rd|th|L)?(?![\dDd])"
)
_PLACEHOLDER_OR_MARK = re.compile(r"<(?:name|url|path|id|size|shape|n)>|[\W_]")
_LAUNCHER_REPORT = re.compile(r"Root Cause \(first observed.{0,400}?exitcode +: (-?\d+)", re.DOTALL)
_KEY_ALONE = re.compile(r"'[^']{1,80}'")
# Classes that newer releases split off from another, for the same messages
_FORMER_CLASS = {
    "OutOfMemoryError": "RuntimeError",
    "AcceleratorError": "RuntimeError",
    "DistBackendError": "RuntimeError",
    "ModuleNotFoundError": "ImportError",
}


def fingerprint(error: Error) -> str:
    # Spaces and punctuation are left out, since wrapping and Markdown change them.
    wording = _PLACEHOLDER_OR_MARK.sub("", template(error.message)).lower()[:_MAX_LETTERS]
    if not wording and error.frames:
        # A bare AssertionError is told from another only by where it was raised.
        frame = error.frames[-1]
        wording = f"{frame.package}:{(frame.function or '').rpartition('.')[2].strip('_')}"
    name = _FORMER_CLASS.get(error.type or "", error.type or "")
    return hashlib.blake2b(f"{name}:{wording}".encode(errors="replace"), digest_size=8).hexdigest()


def template(message: str) -> str:
    """The message's first sentence, with a placeholder for whatever differs from one asker to the next."""
    if report := _LAUNCHER_REPORT.search(message, 0, MAX_MESSAGE):
        return f"a worker failed with exit code {report[1]}"
    text = _first_sentence(clean(message[:_READ_AT_MOST]).text)
    if _KEY_ALONE.fullmatch(text) and "/" not in text:
        return text  # a KeyError has nothing else to go by
    text = _QUOTED.sub(_quoted_name, text)
    for pattern, placeholder in _SUBSTITUTIONS:
        text = pattern.sub(placeholder, text)
    return _NUMBER.sub(lambda number: number[1] or "<n>", text)


def _first_sentence(message: str) -> str:
    noise = _LEADING_NOISE.match(message)
    text = message[noise.end() if noise else 0 :] or message
    text = _LINE_END.split(text.strip(), maxsplit=1)[0]
    text = _TRAILER.split(" ".join(text.split()), maxsplit=1)[0]
    for end in _SENTENCE_END.finditer(text):
        if text.count(" ", 0, end.start()) >= 2 or end.end() == len(text):
            return text[: end.start()]
    return text


def _quoted_name(quoted: re.Match[str]) -> str:
    name = quoted[2]
    if name.count(" ") >= 3:
        return name  # a message inside a repr
    before = quoted.string[max(0, quoted.start() - 20) : quoted.start()]
    of_library = _LIBRARY_WORD.fullmatch(name) or _LIBRARY_NAME_AFTER.search(before)
    return f"'{name}'" if of_library and "/" not in name[1:] else "<name>"
