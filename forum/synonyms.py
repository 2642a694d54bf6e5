"""Which tag a name stands for."""

from collections.abc import Iterable

from forum.models import Tag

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
}


def canonical_names(names: Iterable[str]) -> dict[str, str]:
    """For each name, that of the tag it stands for. One query."""
    return {name: tag.name for name, tag in look_up(names).items()}


def look_up(names: Iterable[str]) -> dict[str, Tag]:
    """For each name, the tag it stands for, unsaved if the forum does not have it yet."""
    defaults = {name: BUILT_IN.get(name.lower(), name.lower()) for name in names}
    rows = Tag.objects.filter(name__in={*map(str.lower, defaults), *defaults.values()})
    known = {tag.name: tag.synonym_of or tag for tag in rows.select_related("synonym_of")}
    return {
        name: known.get(name.lower()) or known.get(default) or Tag(name=default)
        for name, default in defaults.items()
    }


def find_tag(name: str) -> Tag | None:
    tag = look_up([name])[name]
    return tag if tag.pk else None


def all_synonyms() -> dict[str, str]:
    """Every synonym, built in or not, with the name of its tag."""
    stored = Tag.objects.exclude(synonym_of=None).values_list("name", "synonym_of__name")
    built_in = {name: tag for name, tag in canonical_names(BUILT_IN).items() if name != tag}
    return dict(sorted((built_in | dict(stored)).items()))
