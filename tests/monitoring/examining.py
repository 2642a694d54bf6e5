import json
from copy import copy


class Examination:
    """One run of `unstuck doctor --json`."""

    def __init__(self, forum, **variables):
        forum = copy(forum)
        forum.environment = forum.environment | variables
        ended = forum.run("doctor", "--json")
        assert ended.stderr == ""
        self.exit_status, self.output = ended.returncode, ended.stdout
        self.findings = json.loads(ended.stdout)["findings"]
        assert all(each["remedy"] for each in self.findings if each["status"] in ("warning", "error"))

    def having(self, status):
        """The room on the disk is not the tests' to choose."""
        return {each["check"] for each in self.findings if each["status"] == status} - {"disk"}

    def __getitem__(self, check):
        return "\n".join(
            f"{each['message']} {each['remedy']}" for each in self.findings if each["check"] == check
        )


def contents_of(folder):
    return {path: (path.lstat().st_mtime_ns, path.lstat().st_mode) for path in folder.rglob("*")}
