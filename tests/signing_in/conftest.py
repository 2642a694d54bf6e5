import pytest
from allauth.socialaccount.providers.github.views import GitHubOAuth2Adapter

from tests.signing_in.providers import GitHub, Oidc
from tests.signing_in.variables import settings_with


@pytest.fixture
def configure(settings, monkeypatch):
    """Sets `UNSTUCK_` variables, and takes the settings that a forum started with them would have."""

    def configure(**variables):
        for name, value in variables.items():
            monkeypatch.setenv(f"UNSTUCK_{name}", value)
        for name, value in settings_with().items():
            setattr(settings, name, value)

    return configure


@pytest.fixture(scope="package")
def oidc_server():
    with Oidc.running() as server:
        yield server


@pytest.fixture
def oidc(oidc_server, configure, db):
    configure(**oidc_server.variables)
    return oidc_server


@pytest.fixture
def github(configure, monkeypatch, db):
    with GitHub() as server:
        configure(**server.variables)
        # allauth reads the address once, on import. The journey starts a whole forum with it.
        for name, path in GitHub.PATHS.items():
            monkeypatch.setattr(GitHubOAuth2Adapter, name, server.url + path)
        yield server


@pytest.fixture(params=["oidc", "github"])
def provider(request):
    return request.getfixturevalue(request.param)
