"""Loaded before Django's settings, so that the tests never touch a real forum."""

import atexit
import os
import shutil
import tempfile
from pathlib import Path

CHECKOUT = Path(__file__).parent.parent

# Not under pytest's tmp_path, which PostgreSQL's account cannot enter when the tests run as root.
ROOT = Path(tempfile.mkdtemp(prefix="unstuck-test-", dir="/tmp")).resolve()
ROOT.chmod(0o711)
atexit.register(shutil.rmtree, ROOT, ignore_errors=True)

cache = Path("/var/cache") if os.geteuid() == 0 else Path.home() / ".cache"
programs = os.environ.get("UNSTUCK_PROGRAMS", str(cache / "unstuck-test-programs"))
MODEL = cache / "unstuck-test-model"
for name in list(os.environ):
    if name.startswith("UNSTUCK_") or name in ("DATABASE_URL", "REDIS_URL"):
        del os.environ[name]
os.environ |= {"UNSTUCK_HOME": str(ROOT / "home"), "UNSTUCK_PROGRAMS": programs, "UNSTUCK_MODEL": str(MODEL)}


def new_folder():
    folder = Path(tempfile.mkdtemp(dir=ROOT))
    folder.chmod(0o711)
    return folder
