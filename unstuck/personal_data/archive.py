"""A person's download: a zip of JSON files and images, written a row at a time."""

import json
import shutil
from typing import IO, Any
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

from django.core.files.storage import default_storage
from django.core.serializers.json import DjangoJSONEncoder
from django.utils import timezone

from forum.models import User
from unstuck.personal_data.tables import Rows, profile_of, tables_of

ROWS_AT_ONCE = 20  # a post can be half a megabyte


def write_archive(user: User, output: IO[bytes]) -> None:
    with ZipFile(output, "w", ZIP_DEFLATED) as archive:
        archive.writestr("profile.json", _as_json(profile_of(user)) + b"\n")
        for name, rows in tables_of(user).items():
            entry = _entry(f"{name}.json")
            entry.compress_type = ZIP_DEFLATED
            with archive.open(entry, "w", force_zip64=True) as file:
                _write_rows(rows, file)
        for name in user.uploads.values_list("name", flat=True):
            if default_storage.exists(name):
                with default_storage.open(name) as image, archive.open(_entry(f"images/{name}"), "w") as file:
                    shutil.copyfileobj(image, file)


def _entry(name: str) -> ZipInfo:
    return ZipInfo(name, timezone.now().timetuple()[:6])


def _write_rows(rows: Rows, file: IO[bytes]) -> None:
    file.write(b"[")
    for number, row in enumerate(rows.order_by("pk").iterator(ROWS_AT_ONCE)):
        file.write((b",\n" if number else b"\n") + _as_json(row))
    file.write(b"\n]\n")


def _as_json(value: dict[str, Any]) -> bytes:
    return json.dumps(value, cls=DjangoJSONEncoder, ensure_ascii=False, indent=2).encode()
