"""Every kind of page that is measured, who asks for it, and with which requests."""

from collections.abc import Iterable
from dataclasses import dataclass
from urllib.parse import quote, urlencode

from bench.data import LONG_THREAD_ANSWERS
from bench.sample import Sample
from bench.visitors import Request, Who, call, form

EVERYONE = (Who.VISITOR, Who.MEMBER)
LAST_PAGE = 10**6  # any number past the end gives the last


@dataclass(frozen=True)
class Kind:
    name: str
    who: Who
    requests: list[Request]
    has_budget: bool  # it is a list or a thread
    share: int  # of a hundred page views by visitors and members

    def __str__(self) -> str:
        return f"{self.name} ({self.who})"

    def take(self, count: int) -> list[Request]:
        """A member starts from the middle, so as not to gain from what a visitor has just read."""
        start = len(self.requests) // 2 if self.who == Who.MEMBER and self.share else 0
        return [self.requests[(start + place) % len(self.requests)] for place in range(count)]


def kinds_of_page(sample: Sample) -> list[Kind]:
    """A kind for which the forum has no data, such as a tag's page where there are no tags, is left out."""
    kinds = [*_lists_and_threads(sample), *_other_pages(sample), *_searches(sample), *_moderation(sample)]
    return [kind for kind in kinds if kind.requests]


def _lists_and_threads(sample: Sample) -> Iterable[Kind]:
    tags = [f"/tags/{quote(name)}/" for name in sample.tags]
    deep = [f"?after={thread}" for thread in sample.old_threads]
    shares_and_paths = {
        "Front page": (8, ["/"]),
        "Newest questions": (10, ["/questions/"]),
        "Unanswered and solved": (4, ["/questions/?tab=unanswered", "/questions/?tab=solved"]),
        "Deep in the questions": (4, [f"/questions/{start}" for start in deep]),
        "A tag's questions": (10, tags),
        "Deep in a tag's questions": (2, [tag + start for tag, start in zip(tags, deep, strict=False)]),
        "A tag's solved questions": (2, [f"{tag}?tab=solved" for tag in tags]),
        "Thread": (52, map(thread_path, sample.threads)),
        "Largest threads": (0, map(thread_path, sample.busiest_threads)),
        f"Thread of {LONG_THREAD_ANSWERS} answers": (0, [thread_path(sample.long_thread)]),
        "Last page of that thread": (0, [f"{thread_path(sample.long_thread)}?page={LAST_PAGE}"]),
    }
    for name, (share, paths) in shares_and_paths.items():
        yield from _pages(name, paths, has_budget=True, share=share)


def _other_pages(sample: Sample) -> Iterable[Kind]:
    yield from _pages("Profile", (f"/users/{name}/" for name in sample.authors), share=6)
    yield from _pages("Tags", ["/tags/"], share=2)
    paths = {
        "Busiest members' answers": [f"/users/{name}/?tab=answers" for name in sample.busiest_authors],
        "Last page of tags": [f"/tags/?page={LAST_PAGE}"],
        "Tag completion": [f"/tags/-/complete/?q={quote(name[:2])}" for name in sample.tags],
        "Causes": ["/causes/"],
        "A cause": [f"/causes/{cause}/" for cause in sample.causes],
        "A post's history": [f"/posts/{post}/history/" for post in sample.posts],
        "Feed": ["/feeds/questions/"],
        "A tag's feed": [f"/feeds/tags/{quote(name)}/" for name in sample.tags],
        "Sitemap index": ["/sitemap.xml"],
        "Sitemap": ["/sitemap-0.xml"],
        "API reference": ["/api/"],
    }
    for name, each in paths.items():
        yield from _pages(name, each, by=[Who.VISITOR])
    for name, path in {
        "Ask": "/questions/ask/",
        "Inbox": "/inbox/",
        "Following": "/inbox/following/",
    }.items():
        yield from _pages(name, [path], by=[Who.MEMBER])
    yield from _pages("API: questions", ["/api/v1/questions/"], by=[Who.BOT])
    yield from _pages("API: a question", (f"/api/v1/questions/{pk}/" for pk in sample.threads), by=[Who.BOT])


def _searches(sample: Sample) -> Iterable[Kind]:
    def search(**fields: str) -> Request:
        return Request(f"/search/?{urlencode(fields)}")

    texts, errors = sample.texts, sample.errors
    requests = {
        "Search: one word": [search(q=f"{text.words[0]}") for text in texts],
        "Search: three words": [search(q=" ".join(text.words)) for text in texts],
        "Search: a phrase": [search(q=f'"{" ".join(text.error_line.split()[:4])}"') for text in errors],
        "Search: words, filtered": [
            search(q=text.words[-1], solved="true", framework="torch") for text in texts
        ],
        "Search: filters alone": [search(tag=tag, solved="true") for tag in sample.tags],
        "Search: a common word": [search(q=word) for word in ("model", "python", "torch")],
        "Search: a late page": [search(q="model", page="9")],
        "Search: common words as a phrase": [search(q='"torch model python"'), search(q='"is not defined"')],
        "Search: a range of versions": [search(version="torch>=2.1")],
        "Search: a rare or old version": [search(version=each) for each in ("python>=3.14", "python<3.6")],
        "Search: a framework": [search(framework=name) for name in ("tensorflow", "torch", "jax")],
        "Search: a class of error": [search(type=name) for name in ("RuntimeError", "KeyError")],
        "Search: a word and a version": [
            search(q="model", version=each) for each in ("python>=3.14", "python>=3.8", "torch>=2.1")
        ],
        "Search: a paste": [form("/search/", q=f"{text.title}\n{text.body}") for text in errors],
        "Paste box": [form("/", body=text.body) for text in reversed(errors)],
        "Suggestions for a title": [form("/editor/similar/", title=text.title) for text in texts],
        "Suggestions for a draft": [
            form("/editor/similar/", title=text.title, body=text.body) for text in texts
        ],
        "Preview": [form("/editor/preview/", body=text.body) for text in texts],
    }
    for name, each in requests.items():
        yield Kind(name, Who.MEMBER, each, has_budget=False, share=0)
    triage = [call("triage/", title=text.title, body=text.body) for text in reversed(texts)]
    yield Kind("API: triage", Who.BOT, triage, has_budget=False, share=0)


def _moderation(sample: Sample) -> Iterable[Kind]:
    paths = {
        "Thread": map(thread_path, reversed(sample.threads)),
        "Duplicate queue": ["/moderation/duplicates/"],
        "Duplicate groups": ["/moderation/duplicates/groups/"],
        "A duplicate group": [f"/moderation/duplicates/groups/{error}/" for error in sample.commonest_errors],
        "Recent merges": ["/moderation/duplicates/merged/"],
        "Flags": ["/moderation/flags/"],
        "Causes' records": ["/causes/-/records/"],
        "Members": ["/moderation/members/"],
        "A member": [f"/moderation/members/{name}/" for name in sample.authors],
        "Audit log": ["/moderation/log/"],
        "Deep in the audit log": [f"/moderation/log/?after={sample.old_event}"],
        "Managing tags": ["/moderation/tags/"],
        "Dashboard": ["/moderation/dashboard/"],
        "Dashboard of ten years": ["/moderation/dashboard/?period=decade"],
    }
    for name, each in paths.items():
        yield from _pages(name, each, by=[Who.ADMIN], has_budget=name == "Thread")


def thread_path(thread: int) -> str:
    return f"/questions/{thread}/thread/"


def _pages(
    name: str, paths: Iterable[str], *, by: Iterable[Who] = EVERYONE, has_budget: bool = False, share: int = 0
) -> list[Kind]:
    requests = [Request(path) for path in paths]
    return [Kind(name, who, requests, has_budget, share) for who in by]
