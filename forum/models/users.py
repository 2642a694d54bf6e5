from datetime import UTC, datetime
from typing import Any, ClassVar, TypeAlias

from django.contrib.auth.base_user import AbstractBaseUser, BaseUserManager
from django.contrib.auth.hashers import UNUSABLE_PASSWORD_PREFIX
from django.contrib.auth.models import AnonymousUser
from django.core.validators import RegexValidator
from django.db import models
from django.db.models.functions import Upper
from django.utils import timezone

from forum import limits
from forum.addresses import address
from forum.models.sources import Sourced

FOR_GOOD = datetime(9000, 1, 1, tzinfo=UTC)  # the end of a suspension that has none

validate_username = RegexValidator(
    r"^[A-Za-z0-9][A-Za-z0-9_.-]*\Z",
    "Use letters, digits, dots, dashes and underscores, starting with a letter or digit.",
)


class UserManager(BaseUserManager["User"]):
    def create_user(self, username: str, password: str | None = None, **fields: Any) -> "User":
        user = self.model(username=username, **fields)
        user.set_password(password)
        user.save()
        return user

    def create_superuser(self, username: str, password: str | None = None, **fields: Any) -> "User":
        return self.create_user(username, password, role=User.Role.ADMIN, **fields)


class User(Sourced, AbstractBaseUser):
    class Kind(models.TextChoices):
        PERSON = "person"
        BOT = "bot"
        IMPORTED = "imported"
        DELETED = "deleted"

    class Role(models.IntegerChoices):
        MEMBER = 10
        MODERATOR = 20
        ADMIN = 30

    username = models.CharField(max_length=limits.USERNAME, unique=True, validators=[validate_username])
    email = models.EmailField(blank=True)
    display_name = models.TextField(blank=True)
    about = models.TextField(blank=True)
    kind = models.TextField(choices=Kind, default=Kind.PERSON)
    role = models.PositiveSmallIntegerField(choices=Role, default=Role.MEMBER)
    # A bot's, unless the operator runs it. It outlasts the bot, whose votes and writes still count as theirs.
    owner = models.ForeignKey("self", models.PROTECT, null=True, blank=True, related_name="bots")
    is_active = models.BooleanField(default=True)
    date_joined = models.DateTimeField(default=timezone.now)
    suspended_until = models.DateTimeField(null=True, blank=True)
    suspension_reason = models.TextField(blank=True)
    unread = models.PositiveIntegerField(default=0)  # notifications; here, since every page shows the number

    objects: ClassVar[UserManager] = UserManager()

    USERNAME_FIELD = "username"
    REQUIRED_FIELDS = ["email"]

    # Never stored: a token without the `moderate` scope lowers it for one request.
    role_ceiling: int = Role.ADMIN

    class Meta(Sourced.Meta):
        constraints = [
            *Sourced.Meta.constraints,
            models.UniqueConstraint(
                Upper("username"),
                name="username_unique_in_any_case",
                violation_error_message="That username is taken.",
            ),
            models.CheckConstraint(
                condition=models.Q(kind="person") | models.Q(password__startswith=UNUSABLE_PASSWORD_PREFIX),
                name="only_people_have_passwords",
            ),
        ]

    def __str__(self) -> str:
        return self.display_name or self.username

    def get_absolute_url(self) -> str:
        return address("profile", self.username)

    @property
    def acting_role(self) -> int:
        """The role that counts now: a suspension, a token or a bot's owner may lower it."""
        role = self.Role.MEMBER if self.is_suspended else min(self.role, self.role_ceiling)
        return min(role, self.owner.acting_role) if role > self.Role.MEMBER and self.owner else role

    @property
    def is_bot(self) -> bool:
        return self.kind == self.Kind.BOT

    @property
    def principal_id(self) -> int:
        """Who answers for this account: a bot's owner, or else itself."""
        return self.owner_id or self.pk

    @property
    def household(self) -> "models.QuerySet[User]":
        """A member and their bots, who share one allowance and one vote."""
        return User.objects.filter(models.Q(pk=self.principal_id) | models.Q(owner=self.principal_id))

    @property
    def is_moderator(self) -> bool:
        return self.acting_role >= self.Role.MODERATOR

    @property
    def is_suspended(self) -> bool:
        return self.suspended_until is not None and self.suspended_until > timezone.now()

    @property
    def suspension_term(self) -> str:
        until = self.suspended_until
        return f"until {until.day} {until:%b %Y, %H:%M} UTC" if until and until < FOR_GOOD else "for good"

    @property
    def suspension_notice(self) -> str:
        reason = f" The reason given: {self.suspension_reason}" if self.suspension_reason else ""
        return f"Your account is suspended {self.suspension_term}, so you can read but not write.{reason}"


Visitor: TypeAlias = User | AnonymousUser
