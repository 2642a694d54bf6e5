"""A Stack Exchange dump: XML files, loose or in .7z archives, that are staged on disk and then joined."""

from forum.importers.stackexchange.dump import is_part, read

__all__ = ["is_part", "read"]
