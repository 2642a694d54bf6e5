"""Turns a gist into a vector, so that the same problem is found in other words."""

import hashlib
import logging
import os
import threading
from pathlib import Path

import numpy as np
from django.conf import settings
from numpy.typing import NDArray

logger = logging.getLogger(__name__)

DIMENSIONS = 384
MOST_TOKENS = 128
TOKENIZER = "tokenizer.json"
NETWORKS = ("onnx/model_quantized.onnx", "model_quantized.onnx", "onnx/model.onnx", "model.onnx")

Vector = NDArray[np.float32]


class UnusableModel(Exception):
    pass


class Model:
    def __init__(self, network: Path, tokenizer: Path) -> None:
        # Left alone, onnxruntime reports to Microsoft and writes outside the home. Both would also start
        # threads, and the servers fork after loading the model.
        os.environ.update(ORT_DISABLE_TELEMETRY="1", TOKENIZERS_PARALLELISM="false")
        # Imported here, since a process that embeds nothing should not pay for them in memory.
        import onnxruntime
        from tokenizers import Tokenizer

        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1  # the forum's processes are what runs in parallel
        # Both keep the memory of the longest text, for no speed that shows.
        options.enable_cpu_mem_arena = options.enable_mem_pattern = False
        try:
            self._session = onnxruntime.InferenceSession(network, options, ["CPUExecutionProvider"])
            self._tokenizer = Tokenizer.from_file(str(tokenizer))
            self._tokenizer.no_padding()
            self._tokenizer.enable_truncation(MOST_TOKENS)
            size = len(self.embed("a trial"))
        except Exception as error:  # both libraries raise plain Exceptions
            raise UnusableModel(f"{network} cannot be run: {' '.join(str(error).split())}") from error
        if size != DIMENSIONS:
            raise UnusableModel(f"{network} gives {size} numbers a text, and the index takes {DIMENSIONS}.")
        with network.open("rb") as file:
            self.name = hashlib.file_digest(file, "sha256").hexdigest()[:12]

    def embed(self, text: str) -> Vector:
        tokens = np.array([self._tokenizer.encode(text).ids])
        known = {"input_ids": tokens, "attention_mask": np.ones_like(tokens), "token_type_ids": tokens * 0}
        inputs = {wanted.name: known[wanted.name] for wanted in self._session.get_inputs()}
        vector: Vector = self._session.run(None, inputs)[0][0].mean(axis=0)
        return vector / np.linalg.norm(vector)


_loading = threading.Lock()
_loaded: dict[tuple[Path, int], Model | UnusableModel] = {}


def current_model() -> Model | None:
    """None while there is no usable one. One that arrives later is taken up with no restart."""
    try:
        return require_model()
    except UnusableModel:
        return None


def require_model() -> Model:
    folder: Path | None = settings.MODEL_FOLDER
    if folder is None:
        raise UnusableModel("UNSTUCK_MODEL is off.")
    network = find_network(folder)
    if network is None:
        raise UnusableModel(f"{folder} lacks {TOKENIZER} or {NETWORKS[0]}.")
    key = (network, max(file.stat().st_mtime_ns for file in (network, folder / TOKENIZER)))
    with _loading:
        if key not in _loaded:
            _loaded.clear()
            _loaded[key] = _load(network, folder / TOKENIZER)
        model = _loaded[key]
    if isinstance(model, UnusableModel):
        raise UnusableModel(*model.args)
    return model


def find_network(folder: Path) -> Path | None:
    if not (folder / TOKENIZER).is_file():
        return None
    return next((folder / name for name in NETWORKS if (folder / name).is_file()), None)


def _load(network: Path, tokenizer: Path) -> Model | UnusableModel:
    try:
        return Model(network, tokenizer)
    except UnusableModel as problem:
        logger.warning("Similar threads are found without embeddings. %s", problem)
        return problem
