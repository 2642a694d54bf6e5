"""Reads a forum as its members would. It runs in that forum's own Django."""

import hashlib
import json

from allauth.mfa.adapter import get_adapter
from allauth.mfa.models import Authenticator
from bs4 import BeautifulSoup
from django.apps import apps
from django.test import Client

HOST = "forum.example.org"


def read(plan):
    for model in apps.get_models():
        list(model.objects.all())  # every stored value still loads
    return {
        "replies": [_reply(request, plan["readers"].get(request["as"])) for request in plan["requests"]],
        "second_factors": {
            each.user.username: get_adapter().decrypt(each.data["secret"])
            for each in Authenticator.objects.filter(type="totp")
        },
    }


def _reply(request, reader):
    client, path = Client(headers={"Host": HOST}, raise_request_exception=False), request["path"]
    is_api = path.startswith("/api/")
    if reader and is_api:
        client.defaults["HTTP_AUTHORIZATION"] = f"Bearer {reader['token']}"
    elif reader:
        client.cookies.load(reader["cookies"])
    if "data" in request:
        reply = client.post(path, request["data"], **({"content_type": "application/json"} if is_api else {}))
    else:
        reply = client.get(path)
    content, kind = reply.getvalue(), reply.get("Content-Type", "")
    if kind.startswith("image/"):
        return {"status": reply.status_code, "sha256": hashlib.sha256(content).hexdigest()}
    if kind.startswith("application/json"):
        return {"status": reply.status_code, "json": json.loads(content)}
    text = BeautifulSoup(content, "html.parser").get_text() if "html" in kind else content.decode()
    return {"status": reply.status_code, "text": text}
