import pytest

from forum.models import User


@pytest.fixture
def spammer(db):
    return User.objects.create_user("spammer")
