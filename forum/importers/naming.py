"""Names for sites, and for things that their source gave none."""

import hashlib
import re
import unicodedata
from collections.abc import Iterable
from urllib.parse import urlsplit

from forum import limits
from forum.tags import TAG_NAME
from pastes.secrets import redact

REPOSITORY = re.compile(r"(/[^/]+/[^/]+)(?:/-)?/(?:issues|pull|discussions)/\d+")  # /acme/trainer/issues/12
STACK_EXCHANGE = re.compile(
    r"(?:[a-z0-9]+\.)*(?:(?:stackexchange|stackoverflow|serverfault|superuser|askubuntu|stackapps)\.com"
    r"|mathoverflow\.net)"
)


def host_of(url: str) -> str:
    return urlsplit(url).netloc.rpartition("@")[2].lower().removeprefix("www.")


def site_at(address: str) -> str:
    """A site's name, from its front page's address."""
    return host_of(address) + urlsplit(address).path.rstrip("/").lower()


def site_of(url: str) -> str:
    """A site's name, from a thread's address. Each repository of a tracker numbers its own issues."""
    repository = REPOSITORY.match(urlsplit(url).path)
    return host_of(url) + (repository[1].lower() if repository else "")


def digest(text: str) -> str:
    """Ids are public, so a secret in the text has no part in this."""
    words = unicodedata.normalize("NFC", redact(text).text).split()
    return hashlib.sha256(" ".join(words).encode()).hexdigest()[:20]


def tag_names(labels: Iterable[str]) -> list[str]:
    """Valid names for a source's labels: "status: triage" gives `status-triage`, and ".NET" `dotnet`."""
    names = (_tag_name(label) for label in labels if not redact(label).kinds)
    return list(dict.fromkeys(name for name in names if name))


def _tag_name(label: str) -> str:
    label = re.sub(r"^\.(?=\w)", "dot", unicodedata.normalize("NFKC", label).strip().lower())
    # A label that is only an emoji is called what Unicode calls it.
    symbols = (unicodedata.name(each, "").lower() for each in label if unicodedata.category(each) == "So")
    words = TAG_NAME.findall(label) or TAG_NAME.findall(" ".join(symbols))
    return "-".join(words)[: limits.TAG].rstrip(".-")


def unnamed(user_id: str) -> str:
    """For an author who is known only by a number, as Stack Exchange shows one."""
    return f"user{user_id}"
