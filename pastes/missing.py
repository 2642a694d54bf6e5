"""Says what an answerer would have to ask for: what this error needs and the post lacks."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from pastes.model import PLATFORM, Error, Fact

_MOST_REQUESTS = 3
_MESSAGE_HEAD = 2000
_MOST_PACKAGES = 2
# Libraries that people build or install without pip.
_NOT_FROM_PIP = {"caffe", "llama-cpp"}
# A request holds only names of this shape, so that no word of a post can reach the command in it.
_PACKAGE_NAME = re.compile(r"[a-z0-9][a-z0-9.-]{0,40}")

# The command that shows which CUDA a framework was built for.
_BUILD_COMMANDS = {
    "torch": 'python -c "import torch; print(torch.__version__, torch.version.cuda)"',
    "tensorflow": 'python -c "import tensorflow as tf; print(tf.__version__, tf.sysconfig.get_build_info())"',
    "jax": 'python -c "import jax; jax.print_environment_info()"',
}
_RUN_ON_TORCH = {"vllm", "sglang", "lightning", "transformers", "deepspeed", "diffusers", "accelerate"}


@dataclass(frozen=True, slots=True)
class _Post:
    error: Error | None
    frameworks: Sequence[str]
    known: frozenset[str]  # the names of its facts
    has_code: bool

    @property
    def is_amd(self) -> bool:
        return "rocm" in self.known or bool(self.error and _AMD.search(self.error.message[:_MESSAGE_HEAD]))


# Each need gives its request, or None if the post already meets it.
_Need = Callable[[_Post], str | None]

_AMD = re.compile(r"\b(?:HIP|ROCm|MIOpen|RCCL|hip[A-Z]\w+|HSA_\w+)\b")


def _the_error(post: _Post) -> str:
    return "If it prints an error, add all of it as text; `python script.py > output.log 2>&1` saves it."


def _traceback(post: _Post) -> str | None:
    if post.error and post.error.frames:
        return None
    return "Add the whole traceback, not only its last line; `python script.py 2> error.log` saves it."


def _crash_stack(post: _Post) -> str | None:
    if post.error and post.error.frames:
        return None
    return "Add the Python stack at the crash, which `python -X faulthandler script.py` prints."


def _code(post: _Post) -> str | None:
    if post.has_code:
        return None
    return "Add the code that fails, cut down until `python script.py` shows the error by itself."


def _shapes_code(post: _Post) -> str | None:
    if post.has_code:
        return None
    return "Add the model's code and the failing call, with what `print(x.shape)` shows for each input."


def _true_line(post: _Post) -> str:
    return (
        "Add the traceback of `CUDA_LAUNCH_BLOCKING=1 python script.py`, since the GPU reports errors late."
    )


def _versions(post: _Post) -> str | None:
    if not post.frameworks:
        has_packages = post.known.difference(PLATFORM)
        return None if has_packages else "Add your packages' versions, which `pip list` prints."
    named = [name for name in post.frameworks[:_MOST_PACKAGES] if _PACKAGE_NAME.fullmatch(name)]
    unknown = [name for name in named if name not in post.known and name not in _NOT_FROM_PIP]
    if not unknown:
        return None
    noun = "version" if len(unknown) == 1 else "versions"
    return f"Add the {noun} of {' and '.join(unknown)}, which `pip show {' '.join(unknown)}` prints."


def _platform(post: _Post) -> str | None:
    if post.known >= {"python", "os"}:
        return None
    command = 'python -c "import sys, platform; print(sys.version, platform.platform())"'
    return f"Add your Python version and operating system, which `{command}` prints."


def _card(post: _Post) -> str | None:
    if "gpu" in post.known:
        return None
    command = "rocm-smi --showproductname --showmeminfo vram" if post.is_amd else "nvidia-smi"
    return f"Add your GPU and how much of its memory is in use, which `{command}` prints."


def _card_and_driver(post: _Post) -> str | None:
    if post.is_amd:
        is_known = post.known >= {"gpu", "rocm"}
        return None if is_known else "Add your GPU and ROCm version, which `rocminfo` and `hipconfig` print."
    lacking = [
        label for name, label in (("gpu", "GPU"), ("driver", "driver version")) if name not in post.known
    ]
    return f"Add your {' and '.join(lacking)}, which `nvidia-smi` prints." if lacking else None


def _build(post: _Post) -> str | None:
    bases = ("torch" if name in _RUN_ON_TORCH else name for name in post.frameworks)
    base = next((name for name in bases if name in _BUILD_COMMANDS), None)
    has_toolkit = bool(post.known & {"cuda", "rocm"})
    if base is None:
        return None if has_toolkit or post.is_amd else "Add your CUDA version, which `nvcc --version` prints."
    if base in post.known and has_toolkit:
        return None
    return f"Add which build of {base} you have, which `{_BUILD_COMMANDS[base]}` prints."


def _nccl_log(post: _Post) -> str | None:
    if "nccl" in post.known:  # the debug log opens with NCCL's version
        return None
    return "Add your launch command and every rank's output from a run with `NCCL_DEBUG=INFO` set."


def _host_memory(post: _Post) -> str:
    is_windows_message = bool(post.error and "paging file" in post.error.message[:_MESSAGE_HEAD])
    command = "systeminfo" if is_windows_message else "free -h"
    return f"Add how much memory the machine has, which `{command}` prints."


def _kind(pattern: str, *needs: _Need) -> tuple[str, tuple[_Need, ...]]:
    return pattern, needs


# Matched against "Type: message". The first kind that fits decides, and its needs come most useful first.
_KINDS = (
    _kind(r"device-side assert|illegal memory access|launch failure", _true_line, _code, _versions),
    _kind(
        r"(?:cuda|hip|gpu|mps backend)\W{1,3}(?:error: )?out of memory|OOM when allocating|_ALLOC_FAILED"
        r"|^(?:OutOfMemory|ResourceExhausted)Error|RESOURCE_EXHAUSTED|cudaMalloc failed|kv cache",
        _card,
        _code,
    ),
    _kind(
        r"^\w*MemoryError|can't allocate memory|unable to allocate|bad_alloc|\bkilled\b|SIGKILL|paging file",
        _host_memory,
        _code,
    ),
    _kind(
        r"[nr]ccl|^Dist\w+Error|process ?group|rendezvous|\bgloo\b", _nccl_log, _versions, _card_and_driver
    ),
    _kind(
        r"seg(?:mentation )?fault|SIG(?:SEGV|ABRT|BUS|ILL)|core dumped", _crash_stack, _versions, _platform
    ),
    _kind(r"same device|(?:input|weight) type \(|to numpy|incompatible devices", _traceback, _code),
    _kind(
        r"cudnn|cublas|libcu|cudart|\bnvcc\b|\bptx|nvidia|no kernel image|compute capability|\bsm_\d"
        r"|\bhip error|miopen|\brocm\b|cuda (?:error|driver|runtime|version|unknown|init)|with cuda"
        r"|no (?:cuda|gpu)|(?:unknown|initialize) backend",
        _card_and_driver,
        _build,
        _platform,
    ),
    _kind(
        r"^(?:Import|ModuleNotFound)Error|undefined symbol|DLL load|shared object|\bGLIBC"
        r"|no matching distribution"
        r"|could not (?:find a version|build wheels)|building wheel|binary incompatib|ResolutionImpossible",
        _versions,
        _platform,
        _traceback,
    ),
    _kind(
        r"module '?[\w.]{1,80}'? has no attribute|unexpected keyword|deprecated|removed in|no longer",
        _versions,
        _traceback,
        _code,
    ),
    _kind(
        r"state_dict|checkpoint|pickl|weights_only|deserializ|safetensors|saved_?model",
        _traceback,
        _versions,
        _code,
    ),
    _kind(r"shape|\bsizes?\b|dimension|\bn?dims?\b|broadcast|\brank \d|channels", _traceback, _shapes_code),
    _kind(r"dtype|scalar type|\bgrad|backward|out of (?:range|bounds)|\bnan\b", _traceback, _code),
)
_ANY_OTHER_ERROR = (_traceback, _code, _versions)


def find_missing(
    *, error: Error | None, frameworks: Sequence[str], facts: Sequence[Fact], has_code: bool
) -> tuple[str, ...]:
    """Up to three requests, each a sentence with the command that meets it."""
    post = _Post(error, frameworks, frozenset(fact.name for fact in facts), has_code)
    requests = [request for need in _needs(post) if (request := need(post))]
    return tuple(requests[:_MOST_REQUESTS])


def _needs(post: _Post) -> tuple[_Need, ...]:
    if post.error is None:
        # A question that shows its code and no error is about behaviour, and asking for one would be noise.
        return () if post.has_code else (_the_error,)
    headline = f"{post.error.type or ''}: {post.error.message[:_MESSAGE_HEAD]}"
    fitting = (needs for pattern, needs in _KINDS if re.search(pattern, headline, re.IGNORECASE))
    return next(fitting, _ANY_OTHER_ERROR)
