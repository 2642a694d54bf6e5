"""Fetches the embedding model, in a child process: that bounds its time, and frees its memory after."""

import os
import subprocess
import sys
from pathlib import Path

from django.conf import settings

from triage.similar.embedding import NETWORKS, TOKENIZER, UnusableModel, find_network, require_model

REPOSITORY = "Xenova/all-MiniLM-L6-v2"
REVISION = "751bff37182d3f1213fa05d7196b954e230abad9"


def fetch_model(*, seconds: float) -> str | None:
    """Downloads it if that is wanted and still to do. Returns what the admin should know, if anything."""
    folder = settings.MODEL_FOLDER
    try:
        if folder and settings.MODEL_IS_DOWNLOADED and find_network(folder) is None:
            download(folder, seconds=seconds)
    except UnusableModel as problem:
        return _notice(problem)
    return model_notice()


def fetch_model_once(*, seconds: float) -> str | None:
    """On a closed network a try takes half a minute, so only a forum's first start waits for one."""
    was_tried = settings.MODEL_FOLDER is not None and settings.MODEL_FOLDER.exists()
    return model_notice() if was_tried else fetch_model(seconds=seconds)


def model_notice() -> str | None:
    if settings.MODEL_FOLDER is None:
        return None  # the admin's own choice
    try:
        require_model()
    except UnusableModel as problem:
        return _notice(problem)
    return None


def download(folder: Path, *, seconds: float) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    command = [sys.executable, "-P", "-m", __name__, str(folder)]
    quiet = {"HF_HUB_DISABLE_TELEMETRY": "1", "HF_HUB_DISABLE_XET": "1", "HF_HOME": str(folder / ".cache")}
    try:
        ended = subprocess.run(command, env=os.environ | quiet, capture_output=True, timeout=seconds)
    except subprocess.TimeoutExpired:
        raise UnusableModel(f"Hugging Face did not send {REPOSITORY} within {seconds:.0f} s.") from None
    if ended.returncode:
        raise UnusableModel(f"{REPOSITORY} could not be downloaded from Hugging Face.")


def _notice(problem: UnusableModel) -> str:
    if settings.MODEL_IS_DOWNLOADED:
        remedy = (
            "The worker keeps trying; on a closed network, name a folder with the model in UNSTUCK_MODEL."
        )
    else:
        remedy = "Check UNSTUCK_MODEL."
    return (
        f"There is no embedding model, so similar threads go by errors, causes and words alone. {problem} "
        f"{remedy} Vectors are filled in once it is there."
    )


if __name__ == "__main__":
    from huggingface_hub import hf_hub_download

    for name in (NETWORKS[0], TOKENIZER):
        hf_hub_download(REPOSITORY, name, revision=REVISION, local_dir=sys.argv[1])
