"""The groups that the schema sorts its routes into."""

from dataclasses import dataclass

from django.utils.text import slugify


@dataclass(frozen=True)
class Group:
    name: str
    modules: tuple[str, ...]  # of `unstuck.api`, whose routes it holds
    description: str

    @property
    def slug(self) -> str:
        return slugify(self.name)


GROUPS = (
    Group("Triage", ("triage", "diagnosis"), "Diagnose an error, and say whether the diagnosis was right."),
    Group("Threads", ("threads", "posts", "uploads"), "Ask, answer, comment, edit and vote."),
    Group("Search", ("search",), "Find threads by words, filters or a pasted error."),
    Group("Tags", ("tags",), "Read tags, put them on threads, and look after them."),
    Group("Changes", ("changes",), "Follow all that happens, and resume where you stopped."),
    Group(
        "You",
        ("index", "me", "inbox", "following"),
        "Where to start, and the token's owner with their notifications and follows.",
    ),
    Group("Duplicates", ("merging", "duplicates"), "Find, merge and unmerge questions that repeat others."),
    Group("Causes", ("teaching", "causes"), "List the known causes, correct a thread's, and teach new ones."),
    Group("Moderation", ("moderation", "dashboard"), "Flags, members, the audit log and the dashboard."),
    Group("Webhooks", ("webhooks",), "Have the forum call you when something happens."),
)


def group_of(module: str) -> Group | None:
    name = module.removeprefix("unstuck.api.").partition(".")[0]
    return next((group for group in GROUPS if name in group.modules), None)
