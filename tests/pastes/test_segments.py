import pytest

from pastes import segment

TRACEBACK = "Traceback (most recent call last):\n  File \"a.py\", line 1, in <module>\n    f()\nKeyError: 'a'"


def blocks(text):
    found = [each for each in segment(text) if each.kind != "prose"]
    return [(each.kind, text[each.content.start : each.content.end].strip("\r\n")) for each in found]


@pytest.mark.parametrize(
    "fenced",
    [
        "```\n{}\n```",
        "```python\n{}\n```",
        "~~~\n{}\n~~~",
        "````\n{}\n````",
        "```{}```",
        "```\n{}```",
        "`{}`",
        "```text\r\n{}\r\n```",
    ],
)
def test_only_the_markers_of_a_fence_are_left_out_of_its_content(fenced):
    assert blocks(f"See:\n\n{fenced.format(TRACEBACK)}\n\nAny ideas?") == [("traceback", TRACEBACK)]


def test_an_unclosed_fence_runs_to_the_end():
    assert blocks("See:\n```\nx = 1\n\ny = 2") == [("code", "x = 1\n\ny = 2")]


def test_stray_closing_marks_do_not_swallow_the_rest():
    assert blocks(f"{TRACEBACK}\n```\n\nThe rest is prose.") == [("traceback", TRACEBACK)]


def test_a_sentence_before_a_fence_on_its_line_stays_prose():
    assert blocks("I ran this: ```\nx = f()\n```") == [("code", "x = f()")]


def test_a_quoted_fence_stays_prose_unless_it_holds_a_traceback():
    def quoted(text):
        return "\n".join(f"> {line}" for line in text.splitlines())

    assert blocks(quoted("```\nx = f()\n```")) == []
    assert blocks(quoted(f"```\n{TRACEBACK}\n```")) == [("traceback", quoted(TRACEBACK))]


def test_python_s_underlining_is_not_a_fence():
    text = TRACEBACK.replace("f()", "f()\n    ~~~") + "\n\nIs that a bug?"
    assert [each.kind for each in segment(text)] == ["traceback", "prose"]


def test_indented_code_is_a_block_but_a_list_item_s_second_paragraph_is_not():
    assert blocks("Run:\n\n    anything at all\n\nDone.") == [("code", "    anything at all")]
    assert blocks("1. First\n\n    and more about it\n2. Second") == []


def test_unfenced_code_keeps_its_comments_and_docstrings():
    code = '# Load it\ndef load():\n    """\nThis reads the file from the disk\n"""\n\n# Now go\nload()'
    assert blocks(f"Here is my code\n\n{code}\n\nIt is slow.") == [("code", code)]


@pytest.mark.parametrize(
    ("kind", "block"),
    [
        ("log", "Epoch 1/2\n10/10 [======] - 1s - loss: 0.3\nEpoch 2/2"),
        ("environment", "numpy==1.26.4\ntorch==2.3.0\ntqdm==4.66.1"),
        (
            "environment",
            "Collecting environment information...\nPyTorch version: 2.3.0\nIs debug build: False\n\n"
            "OS: Debian 12\nGCC version: 12.2.0\nLibc version: glibc-2.36",
        ),
        (
            "environment",
            f"+{'-' * 40}+\n| NVIDIA-SMI 550.54   Driver Version: 550.54 |\n|{'=' * 40}|\n+{'-' * 40}+",
        ),
        ("code", "pip install torch\npython train.py --epochs 3"),
        ("code", ">>> x = f()\n>>> x.shape"),
    ],
)
def test_unfenced_output_becomes_a_block(kind, block):
    assert blocks(f"I have this:\n{block}\nWhat should I change?") == [(kind, block)]


@pytest.mark.parametrize(
    "prose",
    [
        "# A heading\n\nSome words under it.",
        "- **Python version**: 3.11\n- **CUDA**: 12.1\n- GPU: none",
        "| a | b |\n|---|---|\n| f(x) | x = 1 |",
        "> x = f()\n> was the advice",
        "It ends in KeyError: 'a' every time, and import torch is slow.",
        "The log says NCCL WARN socket closed just before the end.",
        "My settings:\nepochs = 10\nand nothing else.",
        "ValueError",
    ],
)
def test_prose_stays_prose(prose):
    assert blocks(prose) == []


@pytest.mark.parametrize(
    "line",
    [
        "[I made this](https://example.org)",
        "[I made this][1]",
        "[I made this]: https://example.org",
        "[ranking losses](https://example.org/losses) are listed there.",
        "[rank 0's log](/uploads/log.txt)",
        "[train.py:12](https://example.org/train.py#L12) is the line.",
        "[trainer:12](https://example.org)",
        "[10:32](https://example.org/talk?t=632)",
        "- [CUDA error: out of memory](https://example.org/7)",
        "2. [RuntimeError: shapes differ](https://example.org/7)",
        "[ERROR](https://example.org/log)",
        "[2025-01-31 10:00:00](https://example.org/runs/7)",
    ],
)
def test_a_line_that_opens_with_a_link_is_prose(line):
    assert blocks(line) == blocks(f"See:\n\n{line}\n\nThanks") == []


@pytest.mark.parametrize(
    "line",
    [
        "[I 10:00:00.123 ServerApp] Kernel started",
        "[W C:\\Program Files\\net.cpp:12] slow path",
        "[rank 0] ready",
        "[INFO](trainer) ready",
    ],
)
def test_a_logger_s_brackets_still_make_a_log(line):
    assert blocks(f"See:\n\n{line}\n\nThanks") == [("log", line)]


def test_an_empty_post_has_no_segments():
    assert segment("") == []


@pytest.mark.parametrize("unseen", ["\ufeff", "\x1b[0m", "\x1b[1;31m\u200b"])
def test_an_invisible_start_of_the_first_row_keeps_the_opening_marks_out_of_the_content(unseen):
    assert [content for _, content in blocks(f"```json\n{unseen}{{}}\n```")] == [f"{unseen}{{}}"]


@pytest.mark.parametrize(
    "fenced",
    [
        "<pre><code>{}</code></pre>",
        "<pre><code>{}\n</code></pre>",
        '<pre class="lang-py"><code class="hljs">{}\n</code></pre>',
        "<pre>\n{}\n</pre>",
        "\ufeff```\n{}\n```",
    ],
)
def test_tags_that_stand_for_a_fence_are_left_out_of_its_content(fenced):
    assert blocks(f"See:\n\n{fenced.format(TRACEBACK)}\n\nAny ideas?") == [("traceback", TRACEBACK)]


@pytest.mark.parametrize(
    "dump",
    [
        "graph(%x : Float(2, 3)):\n  %1 : Float(2, 3) = aten::relu(%x) # net.py:9:0\n  return (%1)",
        "  %7 : Long() = onnx::Constant[value={1}]()\n  %8 : Long() = onnx::Add(%6, %7)",
        "Net(\n  (stem): Conv2d(3, 8, kernel_size=(3, 3))\n  (head): Linear(in_features=8)\n)",
        "{ lambda ; a:f32[3]. let\n    b:f32[3] = sin a\n  in (b,) }",
        "Elemwise{add,no_inplace} [id A] ''\n |x [id B]\n |y [id C]",
    ],
)
def test_an_unfenced_graph_or_model_is_a_block(dump):
    assert [content for _, content in blocks(f"I printed it:\n{dump}\n\nIs that right?")] == [dump]


def test_a_web_pages_votes_and_links_below_code_stay_prose():
    code = "import theano\ntotal = theano.shared(0)"
    assert blocks(f"{code}\n+3\nsource share\n4 answers\n") == [("code", code)]
