"""Blanks out the words in a post that the asker did not mean: form hints, markup, and titles of links."""

from pastes.environment.scanning import Pattern, Post

_LOOKALIKES = {
    "\xa0": " ",
    "\u3000": " ",
    "：": ":",
    "，": ",",
    "（": "(",
    "）": ")",
    "│": "|",
    "—": "-",
    "®": " ",
}
_EMPHASIS = bytes.maketrans(b"*`\r\t", b"    ")
_EXAMPLE = r"(?:e\.? ?g\b|for example|such as|ex[.:] )"
_LONGEST_COMMENT = 2000

_NOT_THE_ASKERS = tuple(
    Pattern(source)
    for source in (
        r"</?(?:p|code|pre|strong|em|b|i|li|ul|ol|br|td|tr|summary|details|h\d)(?: ?/)?>",
        # (e.g., Linux Ubuntu 16.04)   [e.g. 3.8]
        rf"[(\[] ?{_EXAMPLE}[^()\[\]\n]*[)\]]"
        # Operating System, e.g. for Linux
        r"|\be\.g\.,? for \w+"
        r"|\(optional for linux users\)"
        # A choice that was left unticked:   - [ ] Windows
        r"|[-+ ] \[ \] [^\n\[#]*"
        # One that everybody has to tick:   - [x] If running on Theano, check that you are up-to-date
        r"|\[x\] (?:if (?:running|you)|check that|make sure) [^\n\[#]*"
        # NVIDIA's images list every card and driver that they would accept.
        r"|nvidia_require_cuda=\S*(?: brand=\S*)*"
        # The releases that pip could have had.
        r"|\(from versions: [^()\n]*"
        # A list of choices:   (TensorFlow, Keras, PyTorch, MXNet)   [Linux/Windows/macOS]
        r"|\(tensorflow, keras, pytorch, mxnet\)"
        r"|[(\[](?:(?:linux|windows|mac ?os|mac|osx|ubuntu|centos)(?:, | ?/ ?)){2,5}[a-z .]{3,12}[)\]]"
        # TensorFlow's form shows a command for each major version:   1. TF 1.0: python -c "import ...
        r'|tf [12]\.0: +python -c +"import tensorflow as tf; print\(tf\.[a-z_., ]+\)"'
        # A pasted link turns into its page's title:   PyTorch 1.10.1 documentation
        r"|\b[a-z]+ (?:tutorials )?v?\d[\w.+]* documentation"
        r"|\| +tensorflow (?:core )?v\d[\d.]*",
        # Python version: e.g. 3.9
        rf": +{_EXAMPLE}[.,:]* +(?:[a-z]+ ){{0,3}}[\w.]+",
    )
)


def prepare(text: str) -> Post:
    simple = text
    for lookalike, plain in _LOOKALIKES.items():
        simple = simple.replace(lookalike, plain)
    characters = bytearray(simple.encode("ascii", errors="replace").translate(_EMPHASIS))
    lower = characters.decode().lower()
    spans = [match.span() for pattern in _NOT_THE_ASKERS for match in pattern.finditer(lower)]
    for start, end in spans + _comments(lower):
        characters[start:end] = b" " * (end - start)
    cased = characters.decode()
    return Post(cased=cased, lower=cased.lower())


def _comments(text: str) -> list[tuple[int, int]]:
    """Where the HTML comments are, in which issue templates keep their instructions."""
    spans = []
    start = text.find("<!--")
    while start != -1 and (end := text.find("-->", start)) != -1:
        # Past this length it is an unclosed comment, and the arrow belongs to an IPython traceback.
        if end - start <= _LONGEST_COMMENT:
            spans.append((start, end + len("-->")))
        start = text.find("<!--", end)
    return spans
