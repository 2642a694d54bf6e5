"""Profiles and the first admin. Signing up, signing in and passwords are django-allauth's."""

import logging
from typing import Any

from allauth.account.adapter import DefaultAccountAdapter
from allauth.account.forms import SignupForm
from allauth.account.models import EmailAddress
from allauth.decorators import rate_limit
from django.conf import settings
from django.contrib import messages
from django.contrib.auth import login
from django.contrib.auth.decorators import login_required
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_safe

from forum.access import access_member
from forum.actions.accounts import is_valid_setup_key, make_first_admin, update_profile
from forum.lists import answered_by, asked_by, solved_by
from forum.models import User
from forum.permissions import can_read_profile, can_revoke_for
from forum.reputation import reputation_of
from unstuck.web.errors import failure
from unstuck.web.forms import EmailForm, ProfileForm
from unstuck.web.lists import listing, page_start
from unstuck.web.requests import MemberRequest, warn_of_secrets

logger = logging.getLogger(__name__)


class AccountAdapter(DefaultAccountAdapter):  # type: ignore[misc]
    def send_mail(self, template_prefix: str, email: str, context: dict[str, Any]) -> None:
        try:
            super().send_mail(template_prefix, email, context)
        except OSError:
            logger.exception("The mail server did not take a mail")
            messages.error(self.request, "The mail could not be sent. Try again later, or tell the admin.")


@require_safe
def profile(request: HttpRequest, username: str) -> HttpResponse:
    member = access_member(request.user, username)
    asked, answered = asked_by(request.user, member), answered_by(member)
    shows_answers = request.GET.get("tab") == "answers"
    is_readable = can_read_profile(request.user, member)
    context = {
        "member": member,
        "name": str(member) if is_readable else member.username,
        "about": member.about if is_readable else "",
        "bots": list(member.bots.filter(kind=User.Kind.BOT).order_by("pk")) if is_readable else [],
        "manages_bot": member.is_bot and can_revoke_for(request.user, member),
        "reputation": reputation_of(member),
        "shows_answers": shows_answers,
        "asked": asked.count(),
        "answered": answered.count(),
        "solved": solved_by(member),
    }
    context |= listing(answered if shows_answers else asked, after=page_start(request))
    return render(request, "profile.html", context)


@login_required
def edit_profile(request: MemberRequest) -> HttpResponse:
    user = request.user
    current = {"display_name": user.display_name, "about": user.about}
    form = ProfileForm(request.POST if request.method == "POST" else None, initial=current)
    if not form.is_valid():
        return render(request, "edit_profile.html", {"form": form})
    warn_of_secrets(request, update_profile(user=user, **form.cleaned_data))
    return redirect(user)


@login_required
@rate_limit(action="manage_email")  # type: ignore[untyped-decorator]
def change_email(request: MemberRequest) -> HttpResponse:
    """In place of allauth's page, where a new address waits on a mail that may only reach the log."""
    user = request.user
    form = EmailForm(request.POST if request.method == "POST" else None, user=user)
    if not form.is_valid():
        return render(request, "change_email.html", {"form": form})
    with transaction.atomic():
        EmailAddress.objects.filter(user=user).delete()
        EmailAddress.objects.create(user=user, email=form.cleaned_data["email"]).set_as_primary()
    messages.success(request, "Your address is changed.")
    return redirect("account_email")


def setup(request: HttpRequest, key: str) -> HttpResponse:
    """Makes an admin of a new account, or of the one that is signed in."""
    if not is_valid_setup_key(key):
        advice = "It was used or has expired. If there is no admin yet, `unstuck setup` prints a new one."
        return failure(request, 410, "This link no longer works", advice)
    is_post = request.method == "POST"
    form = None if request.user.is_authenticated else SignupForm(request.POST if is_post else None)
    if not is_post or (form and not form.is_valid()):
        return render(request, "setup.html", {"form": form})
    with transaction.atomic():
        user = form.save(request) if form else request.user
        assert isinstance(user, User)
        make_first_admin(user=user, key=key)
    login(request, user, settings.AUTHENTICATION_BACKENDS[0])
    messages.success(request, "You are this forum's admin.")
    return redirect("home")
