"""Where `test_every_page` goes. Names in braces are filled from `scene.py`.

A route needs no entry here if it opens for a visitor, the member or the admin with the scene's values.
A page that needs other settings, a mail or a failure is made in `staging.py`.
"""

from typing import NamedTuple

from tests import texts
from tests.journeys import awkward


class Visit(NamedTuple):
    who: str
    path: str
    fill: tuple[str, str] | None = None  # a field's label, and what to put in it
    press: str = ""  # a button, which leads to the page to look at
    status: int = 200


THREAD = "/questions/{question_id}/"
GROUP = "/moderation/duplicates/groups/{fingerprint}/?cause={cause}"

VISITS = [
    # Routes that need other values
    Visit("moderator", "/posts/{answer}/accept/for-asker/"),
    Visit("moderator", "/posts/{accepted}/teach/"),
    Visit("moderator", "/posts/{hidden}/unhide/"),
    Visit("moderator", "/questions/{merged}/-/unmerge/"),
    Visit("moderator", "/moderation/tags/{tag_name}/merge/?into=cluster"),
    Visit("moderator", "/questions/{duplicate_id}/-/merge/?other={target_id}"),
    Visit("moderator", GROUP),
    Visit("member", "/accounts/tokens/bots/{bot}/"),
    Visit("member", "/accounts/tokens/bots/{bot}/profile/"),
    Visit("member", "/accounts/tokens/bots/{bot}/delete/"),
    # The same pages for other people, or in other states
    Visit("member", THREAD),
    Visit("suspended", THREAD),
    Visit("moderator", THREAD),
    Visit("helper", "/questions/{solved}/"),
    Visit("visitor", "/questions/{long}/?page=2"),
    Visit("visitor", "/questions/{duplicate_id}/"),
    Visit("visitor", "/causes/torch-linear-input-size/"),
    Visit("visitor", "/search/?q=encoder"),
    Visit("visitor", "/search/?q=%22nothing+has+these+words%22"),
    Visit("helper", "/posts/{post_id}/flag/"),
    Visit("member", "/users/{username}/"),
    Visit("moderator", "/questions/?retag"),
    Visit("moderator", "/moderation/members/noisy/"),
    Visit("admin", "/inbox/following/"),
    # Pages that a form leads to
    Visit("visitor", "/", fill=("Your error", awkward.QUESTION), press="Diagnose"),
    Visit("visitor", "/search/", fill=("Words, a phrase or a traceback", awkward.ERROR), press="Search"),
    Visit("member", "/questions/ask/", fill=("Details", " "), press="Post question", status=400),
    Visit("helper", "/accounts/security/app/", fill=("Password", texts.PASSWORD), press="Confirm"),
    Visit("helper", "/accounts/tokens/", fill=("Name", "Nightly"), press="Make the token"),
    Visit("moderator", "/posts/{accepted}/teach/", fill=("Title", "Full"), press="Preview, and see"),
    Visit("moderator", f"{GROUP}&keep={{question_id}}&all", press="Preview the merge"),
    Visit("moderator", "/questions/?retag", press="Retag the ticked threads", status=400),
    # Failures
    Visit("member", "/moderation/flags/", status=403),
    Visit("visitor", "/no/such/page/", status=404),
    Visit("member", "/editor/preview/", status=405),
    Visit("visitor", "/invitations/used/", status=410),
]

# Routes that might have a page, and why the tour does not see it.
NOT_VISITED = {
    "diagnosis": "is a piece of the thread's page",
    "mfa_download_recovery_codes": "is a text file",
    "openid_connect_callback": "fails with the same page as GitHub's",
    "sitemap_section": "is XML",
}
