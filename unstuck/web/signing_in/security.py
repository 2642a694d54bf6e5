"""A member's ways of signing in: connected providers and the second factor."""

from typing import Any

from allauth.account.decorators import reauthentication_required
from allauth.mfa.base import views as mfa
from allauth.mfa.models import Authenticator
from allauth.mfa.totp.views import ActivateTOTPView, DeactivateTOTPView
from django.conf import settings
from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.forms import Form
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_safe

from unstuck.signing_in.providers import connections_of, disconnect
from unstuck.signing_in.second_factor import forget_second_factor, note_second_factor
from unstuck.web.requests import MemberRequest, member_action, refusal_as_message


@login_required
@require_safe
def security(request: MemberRequest) -> HttpResponse:
    connections = list(connections_of(request.user).order_by("pk"))
    connected = {connection.provider for connection in connections}
    factors = {each.type: each for each in Authenticator.objects.filter(user=request.user)}
    codes = factors.get(Authenticator.Type.RECOVERY_CODES)
    context = {
        "connections": connections,
        "unconnected": [provider for provider in settings.SIGN_IN_PROVIDERS if provider not in connected],
        "app": factors.get(Authenticator.Type.TOTP),
        "codes_left": len(codes.wrap().get_unused_codes()) if codes else 0,
    }
    return render(request, "account/security.html", context)


@member_action
@reauthentication_required  # type: ignore[untyped-decorator]
def remove_connection(request: MemberRequest, connection_id: int) -> HttpResponse:
    with refusal_as_message(request):
        disconnect(user=request.user, connection_id=connection_id)
        messages.success(request, "It is disconnected.")
    return redirect("security")


@login_required
@require_safe
def sign_in_again(request: MemberRequest) -> HttpResponse:
    """How a member with no password shows that it is still they who sit at the browser."""
    connected = connections_of(request.user).values_list("provider", flat=True).distinct()
    providers = list(connected or settings.SIGN_IN_PROVIDERS)
    return render(request, "socialaccount/reauthenticate.html", {"providers": providers})


class SetUpApp(ActivateTOTPView):  # type: ignore[misc]
    def form_valid(self, form: Form) -> Any:
        note_second_factor(self.request)
        return super().form_valid(form)


class RemoveApp(DeactivateTOTPView):  # type: ignore[misc]
    def form_valid(self, form: Form) -> Any:
        response = super().form_valid(form)
        forget_second_factor(self.request, self.request.user)
        return response


def ask_for_code(request: HttpRequest) -> HttpResponse:
    if request.method == "POST" and "code" not in request.POST:  # allauth would look for a security key
        return redirect("mfa_authenticate")
    response: HttpResponse = mfa.authenticate(request)
    return response
