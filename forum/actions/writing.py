"""Makes what someone wrote fit to store."""

from dataclasses import asdict, dataclass
from datetime import datetime

from forum.markup.posts import VERSION, render_post
from forum.mentions import link_mentions
from forum.models import Post
from pastes.secrets import redact


@dataclass(frozen=True)
class Writing:
    title: str
    body: str
    summary: str
    html: str
    redactions: list[dict[str, str]]

    def put_on(self, post: Post) -> None:
        post.body = self.body
        post.body_html = self.html
        post.html_version = VERSION
        post.redactions = self.redactions


def prepare(*, body: str, title: str = "", summary: str = "", imported: bool = False) -> Writing:
    """Redact secrets and render. This can take a second, so it comes before any lock."""
    safe_title, safe_body, safe_summary = redact(title), redact(body), redact(summary)
    kinds = dict.fromkeys([*safe_title.kinds, *safe_body.kinds, *safe_summary.kinds])
    return Writing(
        title=" ".join(safe_title.text.split()),
        body=safe_body.text,
        summary=safe_summary.text,
        html=_render(safe_body.text, imported=imported),
        redactions=[asdict(kind) for kind in kinds],
    )


def render_for(post: Post) -> str:
    return _render(post.body, imported=bool(post.source), written_at=post.edited_at or post.created_at)


def _render(body: str, *, imported: bool, written_at: datetime | None = None) -> str:
    """An @name from another site is not the member who has that name here."""
    html = render_post(body)
    return html if imported else link_mentions(html, written_at=written_at)
