"""Profiles, addresses and the first admin."""

from allauth.account.utils import complete_signup
from allauth.decorators import rate_limit
from django.conf import settings
from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.debug import sensitive_post_parameters
from django.views.decorators.http import require_safe

from forum.access import access_member
from forum.actions.accounts import is_valid_setup_key, make_first_admin, update_profile
from forum.lists import answered_by, asked_by
from forum.models import User
from forum.permissions import can_read_profile, can_revoke_for
from forum.profiles import record_of
from unstuck.signing_in.addresses import change_address
from unstuck.signing_in.admission import SETUP_KEY
from unstuck.signing_in.signing_up import PasswordSignUpForm
from unstuck.web.errors import failure
from unstuck.web.forms import ProfileForm
from unstuck.web.lists import listing, page_start
from unstuck.web.passwords import EmailForm
from unstuck.web.requests import MemberRequest, warn_of_secrets

MANY_THREADS = 2000


@require_safe
def profile(request: HttpRequest, username: str) -> HttpResponse:
    member = access_member(request.user, username)
    record = record_of(member)
    shows_answers = request.GET.get("tab") == "answers"
    is_readable = can_read_profile(request.user, member)
    context = {
        "member": member,
        "name": str(member) if is_readable else member.username,
        "about": member.about if is_readable else "",
        "bots": list(member.bots.filter(kind=User.Kind.BOT).order_by("pk")) if is_readable else [],
        "manages_bot": member.is_bot and can_revoke_for(request.user, member),
        "shows_answers": shows_answers,
        **record._asdict(),
    }
    if shows_answers:
        questions = answered_by(member.pk, in_many=record.answered > MANY_THREADS)
    else:
        questions = asked_by(request.user, member)
    context |= listing(questions, after=page_start(request))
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
@sensitive_post_parameters("password")
@rate_limit(action="manage_email")  # type: ignore[untyped-decorator]
def change_email(request: MemberRequest) -> HttpResponse:
    form = EmailForm(request.POST if request.method == "POST" else None, user=request.user)
    if not form.is_valid():
        return render(request, "change_email.html", {"form": form})
    change_address(request, user=request.user, email=form.cleaned_data["email"])
    if settings.VERIFY_EMAIL:
        return redirect("account_email_verification_sent")
    messages.success(request, "Your address is changed.")
    return redirect("account_email")


@sensitive_post_parameters("password1")
def setup(request: HttpRequest, key: str) -> HttpResponse:
    """Makes an admin of a new account, or of the one that is signed in."""
    if not is_valid_setup_key(key):
        advice = "It was used or has expired. If there is no admin yet, `unstuck setup` prints a new one."
        return failure(request, 410, "This link no longer works", advice)
    if isinstance(request.user, User):
        if request.method != "POST":
            return render(request, "setup.html")
        _make_admin(request, request.user, key)
        return redirect("home")
    request.session[SETUP_KEY] = key  # it serves as an invitation, with a provider too
    form = PasswordSignUpForm(request.POST if request.method == "POST" else None)
    if form.is_valid() and form.account_already_exists:
        form.add_error("email", "An account has this address. Sign in, and open this link again.")
    if not form.is_valid():
        return render(request, "setup.html", {"form": form})
    with transaction.atomic():
        user = form.save(request)
        _make_admin(request, user, key)
    response: HttpResponse = complete_signup(request, user, email_verification=None, success_url=None)
    return response


def _make_admin(request: HttpRequest, user: User, key: str) -> None:
    make_first_admin(user=user, key=key)
    messages.success(request, "You are this forum's admin.")
