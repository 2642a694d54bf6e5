"""Versions, systems and GPUs as sentences, paths and issue forms give them."""

import pytest

from pastes.environment import canonical_name, display_name, display_value, read_facts


def facts(text):
    return ", ".join(f"{fact.name} {fact.value}" for fact in read_facts(text))


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("I run PyTorch 2.1.0 under Python 3.10.", "torch 2.1.0, python 3.10"),
        ("it broke with pytorch1.7 and python3.4", "torch 1.7, python 3.4"),
        ("My torch's version is 0.3.1", "torch 0.3.1"),
        ("**TensorFlow** (`v2.5`) and Keras==2.4.3", "tensorflow 2.5, keras 2.4.3"),
        ("<p>With <code>sklearn</code> 1.4.1.post1</p>", "scikit-learn 1.4.1.post1"),
        ("TF2.6, tensorflow-gpu 1.15", "tensorflow 2.6, tensorflow 1.15"),
        ("PyTorch Lightning 1.1.6", "lightning 1.1.6"),
        (r"pytorch\_lightning 2.0.1", "lightning 2.0.1"),
        ("TensorFlow/Keras 2.7.0", "keras 2.7.0"),
        ("on version 0.4.1 of PyTorch", "torch 0.4.1"),
        ("I tried Keras 2.2.0, 2.2.2 and 2.2.3.", "keras 2.2.0, keras 2.2.2, keras 2.2.3"),
        ("after updating CUDA from 10.1 to 10.2", "cuda 10.1, cuda 10.2"),
        ("lightning 2.0.4; I saw the same in 2.0.3", "lightning 2.0.4, lightning 2.0.3"),
        ("vllm 0.8.5 with ray on 0.0.0.0", "vllm 0.8.5"),
        ("torch 2.1.0 fails and numpy is on 2.0.1", "torch 2.1.0"),
        ("python3.6+tensorflow1.12", "python 3.6, tensorflow 1.12"),
        ("torch 2.8.0+rocm6.4, 2.6.0", "torch 2.8.0+rocm6.4, rocm 6.4, torch 2.6.0"),
        ("both Python 2.7/3.5", "python 2.7, python 3.5"),
        ("CUDA8, cuDNN v5, driver 390.48", "cuda 8, cudnn 5, driver 390.48"),
        ("The CUDA version of our workstation is 11.1", "cuda 11.1"),
        ("使用pytorch：1.5训练", "torch 1.5"),
        ("tf-nightly 2.13.0.dev20230413", "tensorflow 2.13.0.dev20230413"),
    ],
)
def test_sentences_give_versions(text, expected):
    assert facts(text) == expected


@pytest.mark.parametrize(
    "text",
    [
        "It needs Python 3.6+ and tensorflow 2.1+.",
        "torch>=1.9, numpy<2.0, jax~=0.4",
        "CUDA 10.2 or above",
        "This package requires torch 2.0.1",
        "That argument was removed in PyTorch 2.4",
        "As of transformers v4.44 there is no default",
        "Please upgrade to keras 2.13",
        "Tensor on cuda:7 and on cuda 0",
        "The accuracy on tensorflow is 1.6 lower",
        "theano 1.3s, keras 2.5 seconds, jax 1.5x",
        "14.2 GiB is allocated by PyTorch, 1.2 GiB is free",
        "See Autograd — PyTorch 1.10.1 documentation",
        "python-dateutil 2.9.0, keras-applications 1.0.8, spacy-transformers 1.1.2",
        "I use Python 3 and TensorFlow 2",
        "FROM nvcr.io/nvidia/pytorch:22.12-py3",
        "Could not find a version of tensorflow (from versions: 2.8.0, 2.9.1)",
    ],
)
def test_requirements_history_and_measurements_are_not_facts(text):
    assert facts(text) == ""


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ('File "/home/ada/env/lib/python3.11/site-packages/x.py"', "os linux, python 3.11"),
        ("~/env/lib/python3.8/site-packages/x.py in f()", "python 3.8"),
        ("/Users/ada/env/lib/python3.9/x.py", "os macos, python 3.9"),
        (r"C:\Users\ada\Python310\lib\x.py", "os windows, python 3.10"),
        ("open('C:/Users/ada/data.csv')", "os windows"),
        ("_C.cpython-38-x86_64-linux-gnu.so", "python 3.8, os linux"),
        ("export CUDA_HOME=/usr/local/cuda-11.8/", "cuda 11.8, os linux"),
        ('File "/cluster/ada/train.py", line 3', "os linux"),
        ("/usr/local/lib/python3.9/x.py on my MacBook", "python 3.9, os macos"),
        ("https://example.org/home/cuda/11.2/linux/index.html", ""),
    ],
)
def test_paths_give_the_python_and_the_system(text, expected):
    assert facts(text) == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Ubuntu18.04 and Win10", "os linux, os windows"),
        ("it fails on windows but not under WSL", "os windows, os linux"),
        ("Mac OSX 10.14", "os macos"),
        ("I cut the signal into sliding windows. Windows of 30 samples overlap.", ""),
        ("for w in windows: pass", ""),
        ("Each layer costs one MAC per weight", ""),
        ("If you are on Windows, install the redistributable", ""),
        ("I don't have a Mac", ""),
    ],
)
def test_systems_are_told_from_ordinary_words(text, expected):
    assert facts(text) == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("NVIDIA GeForce RTX3080ti", "RTX 3080 Ti"),
        ("rtx 2080 super 8GB", "RTX 2080 SUPER"),
        ("GPU 0: NVIDIA A100-SXM4-80GB", "A100"),
        ("8xH100 and four V100s", "H100, V100"),
        ("a Tesla T4; the T4 GPU is slow", "Tesla T4"),
        ("GeForce GTX TITAN X", "GTX TITAN X"),
        ("on a 4090", "4090"),
        ("### GPU model and memory\n\nA30", "A30"),
        ("Radeon 7900 XTX, that is, an RX 7900XTX", "RX 7900 XTX"),
        ("AMD Instinct MI300X", "MI300X"),
        ("t4 = self.l4(x)  # 1080 rows, step 3090", ""),
        ("|  0  GeForce GTX 108...  Off |", ""),
        ("request 5f2c-a100-77aa", ""),
    ],
)
def test_each_gpu_has_one_spelling(text, expected):
    assert ", ".join(fact.value for fact in read_facts(text) if fact.name == "gpu") == expected


FORM = """\
- **OS Platform and Distribution (e.g., Linux Ubuntu 16.04)**: Windows 11
- TensorFlow version (use command below): 1.15 (a), v2.9.0-rc2-42-g8a20d54a3c1 (b)
- Python version: 3.7.4 (a), 3.10.2 (b)
- Bazel version (if compiling from source): 5.1.1
- CUDA/cuDNN version: 11.2 / 8.1
- GPU model and memory: GTX 1660 6GB
"""


def test_a_form_gives_its_answers_and_not_its_examples():
    assert facts(FORM) == (
        "os windows, tensorflow 1.15, tensorflow 2.9.0-rc2, python 3.7.4, python 3.10.2, "
        "cuda 11.2, cudnn 8.1, gpu GTX 1660"
    )


def test_a_form_reads_the_same_without_its_line_breaks():
    assert facts(FORM.replace("\n", " ")) == facts(FORM)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (
            "### TensorFlow version\n\ntf 2.16.1\n\n### Python version\n\n3.12",
            "tensorflow 2.16.1, python 3.12",
        ),
        ("### TensorFlow version\n\nv1.12.1-95675-g47602c0bad8 2.14.0", "tensorflow 2.14.0"),
        ("### vLLM version\n```text\n0.8.5\n```", "vllm 0.8.5"),
        ("- PyTorch version (GPU?): 2.2.0 (True)", "torch 2.2.0"),
        ("1. Framework: PyTorch\n2. Framework version: 1.4.0", "torch 1.4.0"),
        ("### Python version\n\n_No response_\n\n### Bazel version\n\n3.7.2", ""),
        ("- Keras version:\n- Bazel version: 3.1.0", ""),
        ("- Keras version:\n- Python 3.6", "python 3.6"),
        ("- CUDA/cuDNN version: N/A\n- PyTorch Version (e.g., 1.0):\n- OS [e.g. Linux]:", ""),
        ("CUDA/cuDNN version: 8.0, V8.0.61", "cuda 8.0"),
        ("Python version: e.g. 3.9", ""),
        ("<!-- Say what you use, such as\nPyTorch 1.8 on Ubuntu -->", ""),
        ("- [ ] Windows\n- [x] macOS", "os macos"),
    ],
)
def test_form_fields_are_read_only_when_filled_in(text, expected):
    assert facts(text) == expected


def test_the_more_exact_of_two_versions_is_kept():
    assert facts("Python 3.8, that is Python 3.8.10; also Python 3.1 and 3.10") == (
        "python 3.8.10, python 3.1, python 3.10"
    )


def test_evidence_is_the_line_that_says_so():
    [fact] = read_facts("Hello!\n  I have “**JAX** 0.4.30” here.\nThanks")
    assert fact.evidence == "I have “**JAX** 0.4.30” here."


def test_evidence_from_a_long_line_is_the_part_around_the_fact():
    [fact] = read_facts("word " * 500 + "jax 0.4.30 " + "word " * 500)
    assert "jax 0.4.30" in fact.evidence
    assert len(fact.evidence) <= 160


@pytest.mark.parametrize(
    ("typed", "name", "shown"),
    [
        ("PyTorch", "torch", "torch"),
        (" sklearn ", "scikit-learn", "scikit-learn"),
        ("pytorch_lightning", "lightning", "lightning"),
        ("mxnet-cu101", "mxnet", "mxnet"),
        ("CUDA", "cuda", "CUDA"),
        ("NVIDIA driver", "driver", "Driver"),
        ("Operating system", "os", "OS"),
        ("My_Own.Package", "my-own-package", "my-own-package"),
    ],
)
def test_what_a_person_types_becomes_the_name_of_a_fact(typed, name, shown):
    assert canonical_name(typed) == name
    assert display_name(name) == shown


def test_a_system_is_shown_under_its_proper_name_and_other_values_as_they_are():
    facts = read_facts("I tried torch 2.3.0+cpu on Ubuntu, Windows 11 and my MacBook")

    assert [display_value(fact.value) for fact in facts] == ["2.3.0+cpu", "Linux", "Windows", "macOS"]
