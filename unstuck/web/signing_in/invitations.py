"""The moderators' page of invitations, and the link that a newcomer opens."""

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse, QueryDict
from django.shortcuts import redirect, render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from forum import limits
from forum.actions.inviting import USUAL_DAYS, find_invitation, open_invitations, revoke_invitation
from unstuck.signing_in.admission import INVITATION
from unstuck.signing_in.invitations import invite
from unstuck.web.errors import failure
from unstuck.web.form_pages import form_page
from unstuck.web.forms import Text
from unstuck.web.paging import newest_page
from unstuck.web.requests import MemberRequest, member_action, moderator_page, refusal_as_message
from unstuck.web.templatetags import mail_goes_to_log

PAGE = "moderation/invitations.html"
LIVES = {1: "In a day", USUAL_DAYS: "In a week", 30: "In 30 days"}


class InvitationForm(forms.Form):
    email = forms.EmailField(
        label="Mail it to", required=False, max_length=254, help_text="Leave it empty for a link to pass on."
    )
    note = Text(limit=limits.REASON, required=False, placeholder="Who it is for. Only moderators see this.")
    days = forms.TypedChoiceField(label="Expires", choices=LIVES, initial=USUAL_DAYS, coerce=int)

    def __init__(self, data: QueryDict | None) -> None:
        super().__init__(data)
        if mail_goes_to_log():
            self.fields["email"].disabled = True
            self.fields["email"].help_text = "This forum has no mail server, so you get a link to pass on."


@never_cache
@moderator_page
def invitations(request: MemberRequest) -> HttpResponse:
    def make(email: str, note: str, days: int) -> HttpResponse:
        link = invite(actor=request.user, email=email, note=note, days=days)
        if not email:
            return render(request, PAGE, {"link": link, "form": InvitationForm(None), **_waiting(request)})
        # Its link proves the address, so the moderator never sees it.
        messages.success(request, f"The invitation is on its way to {email}.")
        return redirect("invitations")

    return form_page(request, PAGE, InvitationForm, make, **_waiting(request))


@member_action
def revoke(request: MemberRequest, invitation_id: int) -> HttpResponse:
    with refusal_as_message(request):
        revoke_invitation(actor=request.user, invitation_id=invitation_id)
        messages.success(request, "The invitation is revoked.")
    return redirect("invitations")


@never_cache
@require_safe
def accept(request: HttpRequest, key: str) -> HttpResponse:
    """Uses nothing up, since scanners open every link in a mail."""
    invitation = find_invitation(key)
    if invitation is None:
        advice = "It was used or revoked, or has expired. If you have no account yet, ask for a new one."
        return failure(request, 410, "This invitation no longer works", advice)
    if request.user.is_authenticated:
        messages.info(request, "You have an account already, so the invitation is still unused.")
        return redirect("home")
    request.session[INVITATION] = invitation.pk
    return redirect("account_signup")


def _waiting(request: HttpRequest) -> dict[str, object]:
    found, next_after = newest_page(request, open_invitations().select_related("inviter"))
    return {"invitations": found, "next_after": next_after}
