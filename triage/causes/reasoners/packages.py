"""Which package provides a module, and which ones a traceback runs through.

Only known names are offered for installing: a guessed one may be a stranger's.
"""

from triage.causes.model import Findings
from triage.causes.reasoners.model import Values, flags, known, reasoner
from triage.causes.subject import Subject

_RENAMED = {
    "Bio": "biopython",
    "PIL": "pillow",
    "absl": "absl-py",
    "bs4": "beautifulsoup4",
    "cv2": "opencv-python",
    "dateutil": "python-dateutil",
    "dotenv": "python-dotenv",
    "faiss": "faiss-cpu",
    "haiku": "dm-haiku",
    "imblearn": "imbalanced-learn",
    "llama_cpp": "llama-cpp-python",
    "past": "future",
    "skimage": "scikit-image",
    "sklearn": "scikit-learn",
    "tree": "dm-tree",
    "yaml": "pyyaml",
}
_SAME_NAME = """
    accelerate albumentations apache_beam bitsandbytes catboost chex coremltools datasets deepspeed diffusers
    dill einops evaluate fastai flash_attn flask flax fsspec gensim gguf gym gymnasium h5py huggingface_hub
    jax jaxlib joblib keras librosa lightgbm lightning matplotlib ml_dtypes mxnet nltk numba numpy onnx
    onnxruntime onnxscript openpyxl optax optimum packaging pandas peft psutil pyarrow pydantic pydot
    pytorch_lightning ray requests safetensors scikeras scipy seaborn sentence_transformers sentencepiece
    setuptools sglang shap six soundfile spacy statsmodels tensorboard tensorflow tensorflow_addons
    tensorflow_datasets tensorflow_hub tensorflow_probability tensorflow_text tf_keras theano tiktoken timm
    tokenizers torch torch_geometric torchaudio torchdata torchmetrics torchtext torchvision tqdm transformers
    trax triton trl typing_extensions ultralytics unsloth vllm wandb xformers xgboost
"""
_PACKAGES = {module: module.replace("_", "-") for module in _SAME_NAME.split()} | _RENAMED

_DEEP = 2  # frames below the public function that was called; its own checks of arguments lie above


def package_of(module: str) -> str:
    """Empty for a module that is not well known."""
    return _PACKAGES.get(module.partition(".")[0], "")


def libraries_of(subject: Subject) -> list[str]:
    """The library of each frame inside the asker's last one, innermost first, without Python's own."""
    packages = (frame.package for frame in subject.inner_frames)
    return [package for package in packages if package and package != "python"]


@reasoner(takes="module", gives="package")
def providing_package(values: Values, subject: Subject) -> Findings:
    return known(package=package_of(values["module"]))


@reasoner(gives="library library_package caller caller_package deep")
def library_frames(values: Values, subject: Subject) -> Findings:
    """The library that raised the error, and the nearest other one that called it."""
    libraries = libraries_of(subject)
    if not libraries:
        return Findings()
    library = libraries[0]
    caller = next((each for each in libraries if each != library), "")
    return known(
        library=library, library_package=package_of(library), caller=caller, caller_package=package_of(caller)
    ) | flags(deep=len(libraries) > _DEEP)
