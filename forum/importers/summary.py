"""What a run has done so far."""

from collections import Counter
from dataclasses import dataclass, field

from forum.importers.planning import Plan


@dataclass
class Summary:
    new: int = 0
    updated: int = 0
    unchanged: int = 0
    answers: int = 0
    comments: int = 0
    redacted: int = 0
    linked: int = 0
    problems: int = 0
    skipped: Counter[str] = field(default_factory=Counter)

    def count(self, plan: Plan) -> None:
        if plan.is_new:
            self.new += 1
        elif plan.changes_thread:
            self.updated += 1
        else:
            self.unchanged += 1
        self.answers += sum(post.is_answer for post, _ in plan.posts)
        self.comments += sum(post.is_comment for post, _ in plan.posts)
        self.redacted += sum(bool(post.redactions) for post, _ in plan.posts)
