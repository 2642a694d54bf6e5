"""Moderators look after the tags themselves: descriptions, names, synonyms and merges."""

from django.core.exceptions import ValidationError
from django.db import transaction
from django.http import Http404

from forum.actions.ledger import record
from forum.actions.tag_merging import give_back, take_over
from forum.actions.tagging import lock_names, tags_named
from forum.models import Event, Tag, User
from forum.permissions import is_moderator, require
from forum.synonyms import access_tag, canonical_names, undoable_merges
from forum.tags import clean_tag
from pastes.secrets import redact

LONGEST_DESCRIPTION = 500


@transaction.atomic
def describe_tag(*, actor: User, tag_name: str, description: str, reason: str = "") -> Tag:
    tag = _lock_tag(actor, tag_name)
    _require_main_name(tag_name, of=tag)
    tag.description = " ".join(redact(description).text.split())
    tag.save(update_fields=["description"])
    record(Event.Kind.TAG_EDITED, actor=actor, reason=reason, tag=tag.name)
    return tag


@transaction.atomic
def rename_tag(*, actor: User, tag_name: str, name: str, reason: str = "") -> Tag:
    """The old name becomes a synonym. Renaming a tag to one of its synonyms reverses the two."""
    tag = _lock_tag(actor, tag_name)
    old_name, name = tag.name, clean_tag(name)
    if name == old_name:
        return tag
    _require_main_name(tag_name, of=tag)
    _make_free(name, beside=tag)
    tag.synonyms.filter(name=name).delete()
    tag.name = name
    tag.save(update_fields=["name"])
    Tag.objects.create(name=old_name, synonym_of=tag)
    record(Event.Kind.TAG_RENAMED, actor=actor, reason=reason, tag=old_name, to=name)
    return tag


@transaction.atomic
def add_synonym(*, actor: User, tag_name: str, name: str, reason: str = "") -> Tag:
    tag = _lock_tag(actor, tag_name)
    name = clean_tag(name)
    if name == tag.name:
        raise ValidationError("A tag cannot be its own synonym.")
    _make_free(name, beside=tag)
    _, is_new = Tag.objects.get_or_create(name=name, synonym_of=tag)
    if is_new:
        record(Event.Kind.SYNONYM_ADDED, actor=actor, reason=reason, tag=name, to=tag.name)
    return tag


@transaction.atomic
def merge_tags(*, actor: User, tag_name: str, into: str, reason: str = "") -> Tag:
    """The tag becomes a synonym of `into`, which gets its threads, followers and synonyms."""
    source = _lock_tag(actor, tag_name)
    _require_main_name(tag_name, of=source)
    target = _lock_tag(actor, merge_target(source, into).name)
    threads = take_over(source, target)
    record(
        Event.Kind.TAGS_MERGED, actor=actor, reason=reason, tag=source.name, to=target.name, threads=threads
    )
    return target


@transaction.atomic
def separate_synonym(*, actor: User, name: str, undo_merge: bool = False, reason: str = "") -> Tag:
    """The synonym becomes a tag of its own. With `undo_merge`, it gets back what its merge took."""
    target = _lock_tag(actor, name)
    name = name.lower()
    if name == target.name:
        raise ValidationError(f"“{name}” is not a synonym.")
    merge = undoable_merges(target).filter(name=name).first()
    if undo_merge and merge is None:
        raise ValidationError(f"“{name}” was not merged into “{target}”. Undo any later merge first.")
    # A row of its own is also what sets a built-in synonym aside.
    tag, _ = Tag.objects.update_or_create(name=name, defaults={"synonym_of": None})
    if merge:
        if undo_merge:
            give_back(merge, tag)
        merge.delete()
    record(
        Event.Kind.SYNONYM_REMOVED, actor=actor, reason=reason, tag=name, to=target.name, undone=undo_merge
    )
    return tag


def merge_target(source: Tag, name: str) -> Tag:
    try:
        target = access_tag(clean_tag(name))
    except Http404:
        raise ValidationError(f"There is no tag “{name}”. To give this one that name, rename it.") from None
    if target.name == source.name:
        raise ValidationError(f"“{name}” is this very tag, or a synonym of it.")
    return target


def _lock_tag(actor: User, name: str) -> Tag:
    """Locks every tag's name. Returns the tag that this one stands for under that lock."""
    require(is_moderator(actor), "Only a moderator can change a tag.")
    lock_names()
    access_tag(name)
    return tags_named([name])[name]


def _require_main_name(name: str, *, of: Tag) -> None:
    """A page may be older than a merge, and its form would then change the tag that took this one over."""
    if name.lower() != of.name:
        raise ValidationError(
            f"“{name}” is now a synonym of “{of}”, so this would change “{of}”. Nothing was changed."
        )


def _make_free(name: str, *, beside: Tag) -> None:
    """A tag with nothing to it, as a removed synonym leaves, gives up its name."""
    meaning = canonical_names([name])[name]
    if meaning == beside.name:
        return
    if meaning != name:
        raise ValidationError(f"“{name}” is a synonym of “{meaning}”. Remove it there first.")
    Tag.objects.filter(name=name, description="", links=None, follows=None, synonyms=None).delete()
    if Tag.objects.filter(name=name).exists():
        raise ValidationError(f"There is a tag “{name}” already. Merge the two instead.")
