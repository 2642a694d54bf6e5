"""What a person does on the way in."""

import io
import re
import time

from allauth.account.authentication import AUTHENTICATION_METHODS_SESSION_KEY
from allauth.account.models import EmailAddress
from allauth.mfa.totp.internal.auth import format_hotp_value, hotp_value
from django.contrib.auth import get_user
from django.core.management import call_command
from django.test import Client

from tests import texts


def who(client):
    return get_user(client).username


def sign_in(user, password=texts.PASSWORD):
    client = Client()
    client.post("/accounts/login/", {"login": user.username, "password": password})
    return client


def sign_up(client, email="new@example.org", username="newcomer"):
    fields = {"username": username, "email": email, "password1": texts.PASSWORD}
    return client.post("/accounts/signup/", fields, follow=True)


def choose_name(client, email="", username="newcomer"):
    return client.post("/accounts/signup/provider/", {"username": username, "email": email}, follow=True)


def code_in(text):
    return re.findall(r"asks for it:\s+(\S+)", text)[-1]


def type_code(client, mail):
    return client.post("/accounts/confirm-email/", {"code": code_in(mail.body)}, follow=True)


def reset_password(client, user, mailoutbox, password="another long phrase"):
    client.post("/accounts/password/reset/", {"email": user.email})
    form = client.get(re.search(r"/accounts/password/reset/key/\S+", mailoutbox[-1].body)[0]).url
    client.post(form, {"password1": password, "password2": password})
    return password


def verify(user):
    EmailAddress.objects.create(user=user, email=user.email, verified=True, primary=True)


def let_an_hour_pass(client):
    session = client.session
    for step in session[AUTHENTICATION_METHODS_SESSION_KEY]:
        step["at"] -= 3600
    session.save()


def app_code(secret):
    return format_hotp_value(hotp_value(secret, int(time.time()) // 30))


def set_up_app(client):
    secret = client.get("/accounts/security/app/").context["form"].secret
    client.post("/accounts/security/app/", {"code": app_code(secret)})
    return secret


def unstuck(*arguments):
    output = io.StringIO()
    call_command(*arguments, stdout=output)
    return output.getvalue().strip()
