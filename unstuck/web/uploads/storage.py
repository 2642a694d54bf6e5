"""Where images are kept."""

from pathlib import Path
from typing import Any

from django.core.files import File
from django.core.files.storage import FileSystemStorage

from unstuck.files import sync


class UploadStorage(FileSystemStorage):
    """No other account can read an image, and it is on the disk before its row commits."""

    def __init__(self) -> None:
        super().__init__(file_permissions_mode=0o600, directory_permissions_mode=0o700)

    def _save(self, name: str, content: "File[Any]") -> str:
        saved: str = super()._save(name, content)  # type: ignore[misc]
        file = Path(self.path(saved))
        for path in (file, file.parent, file.parent.parent):  # the first image makes the folder
            sync(path)
        return saved
