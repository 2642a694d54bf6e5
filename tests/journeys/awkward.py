"""Text that is hard to lay out, in the ways that real threads are."""

from tests import texts

WORD = "weights_of_the_encoder_" * 13
NAME = "W" * 30
TAG = "w" * 40
TITLE = f"Loading {WORD[:200]} fails"
# Only an import can have a title this long.
IMPORTED_TITLE = "The loss turns to NaN after the first epoch, and I have tried a smaller rate. " * 12
SENTENCE = f"See /mnt/{WORD} for the rest."

TABLE = "\n".join(
    "| " + " | ".join(cell.format(column) for column in range(14)) + " |"
    for cell in ("batch_size_{}", "---", "{}.25 tokens/s")
)
CODE = "```python\n" + f"model = load('{WORD}', strict=False)  # 2 GPUs\n" * 2 + "step()\n" * 40 + "```"
LOG = "\n".join(f"2024-03-01 09:00:{n % 60:02} INFO step {n} loss=0.{n} saved /mnt/{WORD}" for n in range(80))
ERROR = texts.shape_error(folder=f"/mnt/{WORD}")
UNKNOWN_ERROR = f"""\
Traceback (most recent call last):
  File "/srv/jobs/stage.py", line 12, in <module>
    store.reserve({WORD})
ScratchQuotaError: no room for {WORD} on the scratch volume"""

QUESTION = f"""\
With torch 2.3.0, CUDA 12.1 and Python 3.11.9 on an RTX 3090, `{WORD}` fails. {SENTENCE}

{ERROR}

# What I tried

- [x] A [smaller batch](https://docs.example.org/{WORD})
- [ ] Another driver

> {WORD}

{TABLE}

{CODE}

{LOG}

And when I serve it instead:

{texts.MISSING_MODULE}"""
