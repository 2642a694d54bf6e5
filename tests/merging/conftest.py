import pytest

from forum.actions.merging import merge_questions, unmerge_question


@pytest.fixture
def duplicate(ask, outsider):
    return ask("It fails for me too.", title="The duplicate", author=outsider)


@pytest.fixture
def target(ask):
    return ask("It fails.", title="The target")


@pytest.fixture
def third(ask, admin):
    return ask("The same here.", title="The third", author=admin)


@pytest.fixture
def merge(moderator):
    def merge(duplicate, target, **options):
        merge_questions(actor=moderator, duplicate=duplicate, target=target, **options)

    return merge


@pytest.fixture
def unmerge(moderator):
    def unmerge(duplicate):
        unmerge_question(actor=moderator, duplicate=duplicate)

    return unmerge
