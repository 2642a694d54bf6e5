"""Moves all that a tag has to another, and back. Callers hold the lock on tags' names."""

from dataclasses import dataclass

from django.db.models import OuterRef, Subquery

from forum.access import listed_questions
from forum.arrays import among
from forum.models import Follow, Question, Tag, TagLink, TagMerge
from forum.synonyms import all_synonyms
from forum.tags import tagged

# Where a thread has both tags, the later of these stands: a person outranks triage, and a tag that they
# kept outranks its twin that they removed.
PRECEDENCE: list[str] = [TagLink.State.SUGGESTED, TagLink.State.REMOVED, TagLink.State.CHOSEN]


@dataclass(frozen=True)
class MergePreview:
    source: Tag
    target: Tag
    threads: int
    shared: int  # of those, the ones that have both tags
    losing: int  # threads left with neither tag, as a person removed one and only triage gave the other
    followers: int
    synonyms: list[str]


def preview_merge(source: Tag, target: Tag) -> MergePreview:
    threads = listed_questions().filter(tagged(source.name))
    clash = {TagLink.State.SUGGESTED, TagLink.State.REMOVED}
    return MergePreview(
        source=source,
        target=target,
        threads=threads.count(),
        shared=threads.filter(tagged(target.name)).count(),
        losing=sum({mine, theirs} == clash for _, mine, theirs in _states(source, target)),
        followers=Follow.objects.filter(tag__name=source.name, is_following=True).count(),
        synonyms=[name for name, tag_name in all_synonyms().items() if tag_name == source.name],
    )


def take_over(source: Tag, target: Tag) -> int:
    """Returns how many questions had the source."""
    links = _states(source, target)
    following = set(target.follows.filter(is_following=True).values_list("user", flat=True))
    followers = list(source.follows.filter(is_following=True).values_list("user", flat=True))
    is_lent = Tag.objects.filter(pk=target.pk, description="").update(description=source.description)
    TagMerge.objects.update_or_create(
        name=source.name,
        defaults={
            "into": target,
            "description": source.description,
            "lent_description": bool(is_lent),
            "links": links,
            "followers": [(user_id, user_id in following) for user_id in followers],
            "synonyms": list(source.synonyms.values_list("name", flat=True)),
        },
    )
    _set_states(target, {question_id: _combined(mine, theirs) for question_id, mine, theirs in links})
    source.links.all().delete()
    _add_followers(target, followers)
    source.follows.all().delete()
    source.synonyms.update(synonym_of=target)
    Tag.objects.filter(pk=source.pk).update(synonym_of=target, description="")
    return sum(mine != TagLink.State.REMOVED for _, mine, _ in links)


def give_back(merge: TagMerge, source: Tag) -> None:
    """What people have chosen since stands: a thread they took the tag from gets neither name back."""
    target = merge.into
    now = dict(target.links.values_list("question", "state"))
    returned: dict[int, str] = {}
    restored: dict[int, str | None] = {}
    for question_id, mine, theirs in merge.links:
        state = now.get(question_id)
        if state == _combined(mine, theirs):
            returned[question_id], restored[question_id] = mine, theirs
        elif state is not None:
            returned[question_id] = state if state == TagLink.State.REMOVED else mine
    _set_states(source, returned)
    _set_states(target, {question_id: state for question_id, state in restored.items() if state})
    target.links.filter(question__in=[each for each, state in restored.items() if not state]).delete()

    following = set(target.follows.filter(is_following=True).values_list("user", flat=True))
    _add_followers(source, [user_id for user_id, _ in merge.followers if user_id in following])
    target.follows.filter(user__in=[user_id for user_id, both in merge.followers if not both]).delete()

    target.synonyms.filter(name__in=merge.synonyms).update(synonym_of=source)
    Tag.objects.filter(pk=source.pk).update(description=merge.description)
    if merge.lent_description:
        Tag.objects.filter(pk=target.pk, description=merge.description).update(description="")


def _states(source: Tag, target: Tag) -> list[tuple[int, str, str | None]]:
    """For each question linked to the source: its id, its state there, and its state under the target."""
    twin = TagLink.objects.filter(question=OuterRef("question"), tag__name=target.name)
    links = TagLink.objects.filter(tag__name=source.name).annotate(twin=Subquery(twin.values("state")))
    return list(links.values_list("question", "state", "twin"))


def _combined(mine: str, theirs: str | None) -> str:
    return theirs if theirs and PRECEDENCE.index(theirs) > PRECEDENCE.index(mine) else mine


def _set_states(tag: Tag, states: dict[int, str]) -> None:
    copied = ("created_at", "accepted_answer", "closed_as_completed")
    questions = Question.objects.filter(among("pk", states)).only(*copied).in_bulk()
    TagLink.objects.bulk_create(
        (TagLink.between(questions[pk], tag, state) for pk, state in states.items()),
        update_conflicts=True,
        unique_fields=["question", "tag"],
        update_fields=["state"],
        batch_size=5000,
    )


def _add_followers(tag: Tag, user_ids: list[int]) -> None:
    Follow.objects.bulk_create(
        (Follow(user_id=user_id, tag=tag) for user_id in user_ids),
        update_conflicts=True,
        unique_fields=["tag", "user"],
        update_fields=["is_following"],
    )
