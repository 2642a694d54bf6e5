"""A member's bots, and for admins everyone's."""

from functools import partial

from allauth.decorators import rate_limit
from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.debug import sensitive_post_parameters
from django.views.decorators.http import require_safe

from forum.access import access_bot
from forum.actions.accounts import update_profile
from forum.actions.bots import make_bot
from forum.models import User
from forum.permissions import can_issue_for, is_admin, require, require_standing
from unstuck.personal_data.deletion import delete_account
from unstuck.web.form_pages import form_page
from unstuck.web.ownership.forms import DeletionForm
from unstuck.web.paging import newest_page
from unstuck.web.requests import MemberRequest, warn_of_secrets
from unstuck.web.tokens.forms import BotForm, BotProfileForm
from unstuck.web.tokens.views import token_page


@login_required
@require_safe
def all_bots(request: MemberRequest) -> HttpResponse:
    require(is_admin(request.user), "This page is for admins.")
    bots = User.objects.filter(kind=User.Kind.BOT).select_related("owner").prefetch_related("tokens")
    page, next_after = newest_page(request, bots)
    return render(request, "tokens/all_bots.html", {"bots": page, "next_after": next_after})


@login_required
def new_bot(request: MemberRequest) -> HttpResponse:
    def make(username: str, about: str) -> HttpResponse:
        return redirect("bot", make_bot(owner=request.user, username=username, about=about).username)

    require_standing(request.user)
    return form_page(request, "tokens/new_bot.html", BotForm, make)


@login_required
def bot(request: MemberRequest, username: str) -> HttpResponse:
    return token_page(request, access_bot(request.user, username), "tokens/bot.html")


@login_required
def edit_bot(request: MemberRequest, username: str) -> HttpResponse:
    bot = _own_bot(request, username)

    def save(display_name: str, about: str) -> HttpResponse:
        warn_of_secrets(request, update_profile(user=bot, display_name=display_name, about=about))
        return redirect(bot)

    form = partial(BotProfileForm, initial={"display_name": bot.display_name, "about": bot.about})
    return form_page(request, "tokens/edit_bot.html", form, save, bot=bot)


@login_required
@sensitive_post_parameters("password")
@rate_limit(action="reauthenticate")  # type: ignore[untyped-decorator]
def delete_bot(request: MemberRequest, username: str) -> HttpResponse:
    bot = _own_bot(request, username)

    def act(posts: str, **_: object) -> HttpResponse:
        delete_account(user=bot, erase_posts=posts == "erase")
        messages.success(request, f"{bot.username} is deleted.")
        return redirect("tokens")

    form = partial(DeletionForm, user=request.user)
    return form_page(request, "tokens/delete_bot.html", form, act, bot=bot, posts=bot.posts.count())


def _own_bot(request: MemberRequest, username: str) -> User:
    bot = access_bot(request.user, username)
    require(can_issue_for(request.user, bot), "Only its owner can change a bot.")
    return bot
