"""Making and revoking tokens. A new one is in the reply to its form, and nowhere else."""

from typing import Any

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.core.exceptions import ValidationError
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.views.decorators.cache import never_cache
from django.views.decorators.debug import sensitive_variables

from forum.access import access_token
from forum.actions.tokens import AlreadyIssued, make_token, revoke_token
from forum.models import User
from forum.permissions import can_issue_for, can_post, is_admin
from unstuck.web.requests import MemberRequest, member_action
from unstuck.web.tokens.forms import TokenForm


@login_required
def tokens(request: MemberRequest) -> HttpResponse:
    user = request.user
    bots = user.bots.filter(kind=User.Kind.BOT).prefetch_related("tokens").order_by("pk")
    return token_page(request, user, "tokens/tokens.html", bots=bots, sees_all_bots=is_admin(user))


@member_action
def revoke(request: MemberRequest, token_id: int) -> HttpResponse:
    token = access_token(request.user, token_id)
    revoke_token(actor=request.user, token=token)
    messages.success(request, "The token is revoked.")
    return redirect(_page_of(token.owner))


@never_cache
@sensitive_variables()
def token_page(request: MemberRequest, account: User, template: str, **context: Any) -> HttpResponse:
    """Lists an account's tokens, and takes the form for another."""
    form = TokenForm(request.POST if request.method == "POST" else None, user=request.user, account=account)
    if form.is_valid():
        given = form.cleaned_data | {"nonce": form.cleaned_data["nonce"].hex}
        try:
            context["key"] = make_token(actor=request.user, owner=account, **given)
        except AlreadyIssued as refusal:
            messages.info(request, refusal.message)
            return redirect(_page_of(account))
        except ValidationError as error:
            form.add_error(None, error)
        else:
            form = TokenForm(None, user=request.user, account=account)
    context |= {
        "account": account,
        "tokens": account.tokens.order_by("-pk"),
        "form": form,
        "is_theirs": can_issue_for(request.user, account),
        "in_standing": can_post(account),
        "site": request.build_absolute_uri("/").rstrip("/"),
    }
    return render(request, template, context, status=400 if form.is_bound else 200)


def _page_of(account: User) -> str:
    return reverse("bot", args=[account.username]) if account.is_bot else reverse("tokens")
