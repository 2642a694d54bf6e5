"""The things whose versions matter to ML errors, and the ways that people spell them."""

import re

from pastes.model import PLATFORM

# A package list can run to hundreds of lines. Only these become facts.
_PACKAGES = """
    torch torchvision torchaudio torchtext torchdata torchmetrics torchao torch-xla torch-geometric triton
    lightning fastai timm ultralytics detectron2 mmcv mmdet mmengine monai allennlp fairseq flair
    tensorflow keras tf-keras keras-cv keras-nlp keras-hub keras-tuner tensorflow-addons tensorflow-datasets
    tensorflow-hub tensorflow-io tensorflow-metal tensorflow-probability tensorflow-text tensorflow-federated
    tensorflow-model-optimization tensorflowjs tflite-runtime tflite-model-maker tfx tensorboard
    jax jaxlib flax optax trax dm-haiku equinox numpyro orbax-checkpoint
    transformers tokenizers datasets accelerate huggingface-hub safetensors diffusers peft trl optimum
    sentence-transformers sentencepiece bitsandbytes unsloth spacy gensim
    vllm sglang deepspeed horovod ray xformers flash-attn flashinfer-python llama-cpp-python
    onnx onnxruntime tensorrt openvino coremltools nccl
    mxnet gluoncv gluonnlp theano pytensor pymc lasagne chainer cupy caffe cntk paddlepaddle
    scikit-learn xgboost lightgbm catboost stable-baselines3 gym gymnasium
    numpy scipy pandas pyarrow numba protobuf h5py pillow opencv-python
"""

_OTHER_SPELLINGS = {
    "python": "python3 cpython",
    "cuda": "cudatoolkit cuda-toolkit pytorch-cuda cuda-runtime nvcc",
    "cudnn": "libcudnn nvidia-cudnn-cu11 nvidia-cudnn-cu12 nvidia-cudnn-cu13",
    "driver": "nvidia-driver nvidia-drivers drivers nvidia-smi cuda-driver gpu-driver",
    "nccl": "libnccl2 nvidia-nccl-cu11 nvidia-nccl-cu12 nvidia-nccl-cu13",
    "torch": "pytorch libtorch pytorch-cpu pytorch-gpu pytorch-nightly torch-nightly",
    "torchvision": "torch-vision",
    "vllm": "vllm-openai",
    "lightning": "pytorch-lightning",
    "tensorflow": """
        tf tensor-flow tensorflow-gpu tensorflow-cpu tensorflow-macos tensorflow-intel tensorflow-rocm
        tensorflow-aarch64 intel-tensorflow tf-gpu tf-nightly tf-nightly-gpu tf-nightly-cpu
        tflite tensorflow-lite
    """,
    "keras": "keras-nightly keras-gpu",
    "tensorflow-probability": "tfp",
    "scikit-learn": "sklearn",
    "xgboost": "xgboost-cpu",
    "mxnet": "mxnet-mkl apache-mxnet",
    "onnxruntime": "onnxruntime-gpu onnx-runtime",
    "paddlepaddle": "paddlepaddle-gpu paddle",
    "opencv-python": "opencv cv2 opencv-python-headless opencv-contrib-python",
    "flash-attn": "flash-attention",
    "flashinfer-python": "flashinfer",
    "mmcv": "mmcv-full",
    "pymc": "pymc3",
    "dm-haiku": "haiku",
}

_SPELLINGS = {name: name for name in (*_PACKAGES.split(), "python", "cuda", "cudnn", "rocm", "driver")} | {
    spelling: name for name, spellings in _OTHER_SPELLINGS.items() for spelling in spellings.split()
}
# What people call the chips that have no version.
_LABELS = {"operating-system": "os", "platform": "os", "graphics-card": "gpu", "gpus": "gpu"}
_DISPLAY = dict(zip(PLATFORM, ("Python", "OS", "CUDA", "cuDNN", "ROCm", "Driver", "GPU"), strict=True))
_SYSTEMS = {"linux": "Linux", "windows": "Windows", "macos": "macOS"}

# Some projects publish one package for each CUDA release:   mxnet-cu101mkl   cupy-cuda12x
_PER_CUDA = r"(?:mxnet|cupy)[-_]cu(?:da)?\d{2,3}(?:x|mkl)?"
_SEPARATOR = r"(?:[- ]|\\?_)"

# Any spelling of a known name, in lower case. Longer ones come first, or "torch" would win over "torch-xla".
NAME = "|".join(
    [_PER_CUDA, *(name.replace("-", _SEPARATOR) for name in sorted(_SPELLINGS, key=len, reverse=True))]
)


def canonical_name(name: str) -> str:
    """The name that facts use for what a person typed: "PyTorch" is "torch", "sklearn" is "scikit-learn"."""
    spelling = re.sub(r"[-_.\s\\]+", "-", name.strip().lower())
    if re.fullmatch(_PER_CUDA, spelling):
        return spelling.partition("-")[0]
    return _SPELLINGS.get(spelling) or _LABELS.get(spelling, spelling)


def is_known(name: str) -> bool:
    """Whether a canonical name is one that facts are kept about."""
    return name in _SPELLINGS


def display_name(name: str) -> str:
    """How a chip spells a fact's name. Packages keep their name on PyPI."""
    return _DISPLAY.get(name, name)


def display_value(value: str) -> str:
    """How a chip spells a fact's value. Only an operating system is stored under another spelling."""
    return _SYSTEMS.get(value, value)
