"""The two look-ups that begin every member's request, as prepared queries."""

from typing import Any

from allauth.account import auth_backends
from django.contrib.sessions.backends import db
from django.contrib.sessions.models import Session
from django.db.models import QuerySet
from django.utils import timezone

from forum.models import User
from forum.prepared import prepared
from pastes.secrets import make_storable


class SessionStore(db.SessionStore):
    def load(self) -> dict[str, Any]:
        for session in _sessions(make_storable(self.session_key or "")):
            if session.expire_date > timezone.now():
                return self.decode(session.session_data)
        self._session_key = None
        return {}


class AuthenticationBackend(auth_backends.AuthenticationBackend):  # type: ignore[misc]
    def get_user(self, user_id: int) -> User | None:
        return next((user for user in _users(user_id) if self.user_can_authenticate(user)), None)


@prepared
def _sessions(key: str) -> QuerySet[Session]:
    return Session.objects.filter(pk=key)


@prepared
def _users(user_id: int) -> QuerySet[User]:
    return User.objects.filter(pk=user_id)
