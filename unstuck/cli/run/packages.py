"""The versions of installed packages, read from their files: importing a framework is slow, and may crash."""

import re
from collections.abc import Collection, Iterable
from contextlib import suppress
from importlib.metadata import PathDistribution
from pathlib import Path

from pastes.environment import canonical_name, is_known

# In torch/version.py:   __version__ = '2.3.0+cu121'   cuda: Optional[str] = '12.1'
_TORCH_SETTING = re.compile(r"^(__version__|cuda|hip)\b[^=\n]*= ['\"]([\w.+-]+)['\"]", re.MULTILINE)


def describe_packages(folders: Iterable[Path], *, also: Collection[str]) -> list[str]:
    """Those that matter to ML errors, and `also`. As for an import, the first folder that has one wins."""
    wanted = {canonical_name(name) for name in also}
    found: dict[str, list[str]] = {}
    for folder in folders:
        with suppress(OSError):
            for record in sorted(folder.iterdir()):
                name = record.stem.partition("-")[0].lower().replace("_", "-")
                is_wanted = is_known(canonical_name(name)) or canonical_name(name) in wanted
                if record.suffix in (".dist-info", ".egg-info") and is_wanted and not found.get(name):
                    found[name] = _describe(name, record)
    return [line for name in sorted(found) for line in found[name]]


def _describe(name: str, record: Path) -> list[str]:
    version = None
    with suppress(OSError, ValueError, KeyError, TypeError):  # a broken install may be the very trouble
        version = PathDistribution(record).metadata["Version"]
    build = _torch_build(record.parent) if name == "torch" else {}
    version = build.get("__version__", version)  # the record of a wheel from PyPI lacks the +cu121
    lines = [f"{name}=={version}"] if version else []
    for setting, platform in (("cuda", "CUDA"), ("hip", "ROCm")):
        if setting in build:
            lines.append(f"{platform} used to build PyTorch: {build[setting]}")
    return lines


def _torch_build(folder: Path) -> dict[str, str]:
    with suppress(OSError):
        return dict(_TORCH_SETTING.findall((folder / "torch/version.py").read_text("utf-8", "replace")))
    return {}
