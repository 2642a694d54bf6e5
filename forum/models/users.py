from typing import Any, ClassVar, TypeAlias

from django.contrib.auth.base_user import AbstractBaseUser, BaseUserManager
from django.contrib.auth.hashers import UNUSABLE_PASSWORD_PREFIX
from django.contrib.auth.models import AnonymousUser
from django.core.validators import RegexValidator
from django.db import models
from django.db.models.functions import Upper
from django.urls import reverse
from django.utils import timezone

from forum import limits
from forum.models.sources import Sourced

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
    is_active = models.BooleanField(default=True)
    date_joined = models.DateTimeField(default=timezone.now)
    suspended_until = models.DateTimeField(null=True, blank=True)
    reputation = models.IntegerField(default=0)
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
        return reverse("profile", args=[self.username])

    @property
    def is_moderator(self) -> bool:
        return min(self.role, self.role_ceiling) >= self.Role.MODERATOR


Visitor: TypeAlias = User | AnonymousUser
