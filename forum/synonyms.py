"""Which tag a name stands for."""

from collections.abc import Iterable

from django.db.models import QuerySet
from django.http import Http404

from forum.arrays import equals_any
from forum.models import Tag, TagMerge
from forum.prepared import prepared
from pastes.secrets import make_storable

# Each leads to the name that triage gives. It holds until the forum has a tag or synonym of that name.
BUILT_IN = {
    "pytorch": "torch",
    "tf": "tensorflow",
    "sklearn": "scikit-learn",
    "huggingface-transformers": "transformers",
    "huggingface-datasets": "datasets",
    "pytorch-lightning": "lightning",
    "pytorch-geometric": "torch-geometric",
    "fast-ai": "fastai",
    "llamacpp": "llama-cpp",
}


def canonical_names(names: Iterable[str]) -> dict[str, str]:
    """For each name, that of the tag it stands for. One query."""
    return {name: tag.name for name, tag in look_up(names).items()}


def look_up(names: Iterable[str]) -> dict[str, Tag]:
    """For each name, the tag it stands for, unsaved if the forum does not have it yet."""
    keys = {name: make_storable(name).lower() for name in names}
    defaults = {key: BUILT_IN.get(key, key) for key in keys.values()}
    rows = _named([*defaults, *defaults.values()]) if keys else []
    known = {tag.name: tag.synonym_of or tag for tag in rows}
    return {
        name: known.get(key) or known.get(defaults[key]) or Tag(name=defaults[key])
        for name, key in keys.items()
    }


def find_tag(name: str) -> Tag | None:
    tag = look_up([name])[name]
    return tag if tag.pk else None


def access_tag(name: str) -> Tag:
    """The tag of a built-in synonym is there from the start, though unsaved until it is first used."""
    tag = look_up([name])[name]
    if tag.pk is None and tag.name not in BUILT_IN.values():
        raise Http404("There is no such tag.")
    return tag


def undoable_merges(tag: Tag) -> QuerySet[TagMerge]:
    """Those whose name is still a synonym of the tag that it was merged into."""
    synonyms = Tag.objects.filter(synonym_of__name=tag.name)
    return TagMerge.objects.filter(into__name=tag.name, name__in=synonyms.values("name"))


def all_synonyms() -> dict[str, str]:
    """Every synonym, built in or not, with the name of its tag."""
    stored = Tag.objects.exclude(synonym_of=None).values_list("name", "synonym_of__name")
    built_in = {name: tag for name, tag in canonical_names(BUILT_IN).items() if name != tag}
    return dict(sorted((built_in | dict(stored)).items()))


@prepared
def _named(names: list[str]) -> QuerySet[Tag]:
    return Tag.objects.filter(equals_any("name", names)).select_related("synonym_of")
