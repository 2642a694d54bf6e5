import pytest

from tests.faults.sites import Site
from tests.forums import Forum


@pytest.fixture(scope="module")
def site(installed_programs):
    with Site() as site:
        yield site


@pytest.fixture(scope="module")
def forum(site):
    with Forum(**site.environment) as forum:
        site.populate(forum.start(), database=forum.home)
        yield forum


@pytest.fixture
def stream(site, forum):
    """Use it in a `with` block, at whose end every acknowledged post is checked."""
    return site.stream(forum)
