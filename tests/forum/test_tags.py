import threading
import time

import pytest
from django.core.exceptions import PermissionDenied, ValidationError
from django.db import connection, transaction

from forum import limits
from forum.access import listed_questions
from forum.actions.editing import delete_post, edit_post
from forum.actions.following import follow
from forum.actions.merging import merge_questions, unmerge_question
from forum.actions.tag_merging import preview_merge
from forum.actions.tag_names import add_synonym, describe_tag, merge_tags, rename_tag, separate_synonym
from forum.actions.tagging import retag_question, retag_questions, suggest_tags
from forum.models import Event, Follow, Tag, TagLink
from forum.synonyms import BUILT_IN, all_synonyms, find_tag, look_up
from forum.tag_directory import complete_tag, find_tags
from forum.tags import resolve_tags, tag_counts, tagged, tags_of
from pastes.frameworks.libraries import BY_NAME
from tests import texts


def threads_tagged(name):
    return set(listed_questions().filter(tagged(name)))


def everything():
    return (
        set(TagLink.objects.values_list("question", "tag__name", "state")),
        set(Tag.objects.values_list("name", "description", "synonym_of__name")),
        set(Follow.objects.exclude(tag=None).values_list("user", "tag__name", "is_following")),
    )


def test_built_in_synonyms_work_on_a_new_forum(db):
    assert resolve_tags(["PyTorch", "torch", "tf", "gpu"]) == ["torch", "tensorflow", "gpu"]
    assert not Tag.objects.exists()


def test_no_name_is_taken_for_part_of_the_list_that_it_is_looked_up_in(ask):
    ask(tags=["gpu", "null"])
    odd = ["x,gpu", '"gpu"', "{gpu}", "\\gpu", " gpu", "", "a\0b"]
    assert [name for name, tag in look_up([*odd, "NULL"]).items() if tag.pk] == ["NULL"]


def test_built_in_synonyms_lead_to_names_that_triage_gives():
    assert set(BUILT_IN.values()) <= BY_NAME.keys()


def test_a_tag_from_before_a_built_in_synonym_keeps_its_threads(ask):
    Tag.objects.create(name="tf")
    question = ask(tags=["tf"])
    assert (tags_of(question), threads_tagged("tf")) == (["tf"], {question})


def test_a_built_in_synonym_can_be_removed(moderator):
    separate_synonym(actor=moderator, name="tf")
    assert resolve_tags(["tf"]) == ["tf"]
    assert "tf" not in all_synonyms()


def test_a_reversed_synonym_applies_to_triage_too(ask, moderator, work):
    rename_tag(actor=moderator, tag_name="torch", name="pytorch")
    question = ask()
    work()
    assert tags_of(question) == ["pytorch"]
    assert threads_tagged("torch") == {question}


def test_a_retag_is_a_revision_and_an_event(ask, moderator):
    question = ask(tags=["gpu"])
    retag_question(
        actor=moderator, question=question, add=["PyTorch"], remove=["gpu", "absent"], reason="Tidy"
    )
    revision = question.opening.revisions.get(number=2)
    event = Event.objects.get(kind=Event.Kind.RETAGGED)
    assert (revision.editor, revision.tags_added, revision.tags_removed) == (moderator, ["torch"], ["gpu"])
    assert revision.body == texts.SHAPE_ERROR
    assert (event.reason, event.details) == ("Tidy", {"added": ["torch"], "removed": ["gpu"]})


def test_putting_a_synonym_in_place_of_its_tag_changes_nothing(ask, asker):
    question = ask(tags=["torch"])
    assert not retag_question(actor=asker, question=question, add=["pytorch"], remove=["torch"])
    assert tags_of(question) == ["torch"]


def test_an_outsider_cannot_retag(question, outsider):
    with pytest.raises(PermissionDenied):
        retag_question(actor=outsider, question=question, add=["gpu"])


def test_a_bulk_retag_changes_all_threads_or_none(ask, moderator):
    roomy, full = ask(), ask(tags=[f"t{number}" for number in range(limits.TAGS)])
    with pytest.raises(ValidationError, match="more than 15 tags"):
        retag_questions(actor=moderator, question_ids=[roomy.pk, full.pk], add=["gpu"])
    assert threads_tagged("gpu") == set()
    assert retag_questions(actor=moderator, question_ids=[roomy.pk, full.pk], remove=["t0"]) == [full.pk]


def test_an_edit_cannot_pass_the_limit_either_but_can_swap_a_tag(ask, asker):
    full = ask(tags=[f"t{number}" for number in range(limits.TAGS)])
    with pytest.raises(ValidationError, match="more than 15 tags"):
        edit_post(editor=asker, post=full.opening, add_tags=["gpu"])
    edit_post(editor=asker, post=full.opening, add_tags=["gpu"], remove_tags=["t0"])
    assert threads_tagged("gpu") == {full}


@pytest.mark.parametrize("take", [add_synonym, rename_tag])
def test_a_removed_synonyms_name_can_go_to_another_tag(ask, moderator, take):
    right, _ = ask(tags=["cuda"]), ask(tags=["jax"])
    add_synonym(actor=moderator, tag_name="jax", name="gpu")
    separate_synonym(actor=moderator, name="gpu")
    take(actor=moderator, tag_name="cuda", name="gpu")
    assert threads_tagged("gpu") == {right}


@pytest.mark.parametrize("change", ["rename", "merge"])
def test_a_removal_is_remembered_under_the_new_name(ask, asker, moderator, change):
    question = ask()
    suggest_tags(question, ["jax"])
    retag_question(actor=asker, question=question, remove=["jax"])
    if change == "rename":
        rename_tag(actor=moderator, tag_name="jax", name="xla")
    else:
        suggest_tags(question, ["xla"])
        merge_tags(actor=moderator, tag_name="jax", into="xla")
    suggest_tags(question, ["jax", "xla"])
    assert tags_of(question) == []


def test_a_tag_put_in_place_of_its_twin_outlasts_their_merge(ask, asker, moderator):
    question = ask(tags=["gpus"])
    retag_question(actor=asker, question=question, add=["gpu"], remove=["gpus"])
    merge_tags(actor=moderator, tag_name="gpus", into="gpu")
    assert tags_of(question) == ["gpu"]


@pytest.mark.parametrize(
    ("action", "arguments", "advice"),
    [
        (rename_tag, {"name": "cuda"}, "Merge the two"),
        (rename_tag, {"name": "tf"}, "synonym of “tensorflow”"),
        (rename_tag, {"name": "two words"}, "cannot be a tag"),
        (add_synonym, {"name": "cuda"}, "Merge the two"),
        (add_synonym, {"name": "GPU"}, "its own synonym"),
        (merge_tags, {"into": "gpu"}, "this very tag"),
        (merge_tags, {"into": "absent"}, "rename it"),
    ],
)
def test_a_change_of_name_that_would_clash_says_what_to_do(ask, moderator, action, arguments, advice):
    ask(tags=["gpu", "cuda"])
    with pytest.raises(ValidationError, match=advice):
        action(actor=moderator, tag_name="gpu", **arguments)


def test_undoing_a_merge_restores_every_pair_of_states(ask, moderator, helper, outsider):
    old, new = Tag.objects.create(name="old"), Tag.objects.create(name="new")
    for mine in (None, *TagLink.State):
        for theirs in (None, *TagLink.State):
            question = ask(body="x")
            for tag, state in ((old, mine), (new, theirs)):
                if state:
                    TagLink.between(question, tag, state).save()
    describe_tag(actor=moderator, tag_name="old", description="The old one")
    add_synonym(actor=moderator, tag_name="old", name="older")
    for user, tag in ((helper, old), (outsider, old), (outsider, new)):
        follow(user=user, subject=tag)
    before = everything()
    had_either = threads_tagged("old") | threads_tagged("new")
    preview = preview_merge(old, new)
    assert (preview.threads, preview.shared, preview.followers, preview.synonyms) == (8, 4, 2, ["older"])

    merge_tags(actor=moderator, tag_name="old", into="new")
    assert len(had_either - threads_tagged("new")) == preview.losing == 2
    assert threads_tagged("older") == threads_tagged("new")
    assert {each.user for each in new.follows.all()} == {helper, outsider}
    assert find_tag("old").description == "The old one"

    separate_synonym(actor=moderator, name="old", undo_merge=True)
    assert everything() == before


def test_undoing_a_merge_leaves_a_description_that_both_tags_had(ask, moderator):
    for name in ("old", "new"):
        ask(tags=[name])
        describe_tag(actor=moderator, tag_name=name, description="Graphics cards")
    before = everything()

    merge_tags(actor=moderator, tag_name="old", into="new")
    separate_synonym(actor=moderator, name="old", undo_merge=True)

    assert everything() == before


def test_undoing_a_merge_keeps_what_people_chose_since(ask, asker, moderator):
    untagged, _ = ask(tags=["old"]), ask(tags=["new"])
    merge_tags(actor=moderator, tag_name="old", into="new")
    retag_question(actor=asker, question=untagged, remove=["new"])
    later = ask(tags=["old"])
    separate_synonym(actor=moderator, name="old", undo_merge=True)
    assert (tags_of(untagged), tags_of(later)) == ([], ["new"])


def test_a_chain_of_merges_is_undone_from_its_end(ask, moderator):
    for name in "abc":
        ask(tags=[name])
    before = everything()
    merge_tags(actor=moderator, tag_name="a", into="b")
    merge_tags(actor=moderator, tag_name="b", into="c")
    with pytest.raises(ValidationError, match="later merge first"):
        separate_synonym(actor=moderator, name="a", undo_merge=True)
    for name in "ba":
        separate_synonym(actor=moderator, name=name, undo_merge=True)
    assert everything() == before


@pytest.mark.django_db(transaction=True)
def test_a_tag_given_during_its_merge_is_not_stranded(ask, moderator):
    ask(tags=["old", "new"])

    def merge():
        merge_tags(actor=moderator, tag_name="old", into="new")
        connection.close()

    merging = threading.Thread(target=merge)
    with transaction.atomic():
        late = ask(tags=["old"])
        merging.start()
        time.sleep(0.3)
    merging.join()
    assert tags_of(late) == ["new"]


def test_a_thread_has_the_tags_of_its_duplicates(ask, moderator, django_assert_num_queries):
    first, second, target = ask(tags=["gpu", "nccl"]), ask(tags=["nccl"]), ask(tags=["cuda", "gpu"])
    merge_questions(actor=moderator, duplicate=first, target=second)
    merge_questions(actor=moderator, duplicate=second, target=target)
    with django_assert_num_queries(1):
        assert tags_of(target) == ["cuda", "gpu", "nccl"]
    assert threads_tagged("nccl") == {target}
    assert tag_counts() == [("cuda", 1), ("gpu", 1), ("nccl", 1)]


def test_a_duplicates_tag_removed_from_the_thread_stays_on_the_duplicate(ask, moderator):
    duplicate, target = ask(tags=["nccl"]), ask()
    merge_questions(actor=moderator, duplicate=duplicate, target=target)
    retag_question(actor=moderator, question=target, remove=["nccl"])
    assert (tags_of(target), threads_tagged("nccl"), tag_counts()) == ([], set(), [])
    unmerge_question(actor=moderator, duplicate=duplicate)
    assert threads_tagged("nccl") == {duplicate}


def test_completion_ranks_by_start_and_use_and_knows_synonyms(ask):
    ask(tags=["torchvision", "libtorch", "torchaudio"])
    ask(tags=["torchvision", "libtorch", "torch"])
    assert [each.name for each in complete_tag("Torch")][:3] == ["torch", "torchvision", "torchaudio"]
    assert [(each.name, each.synonym) for each in complete_tag("skl")] == [("scikit-learn", "sklearn")]


def test_the_tags_of_a_hidden_thread_are_not_listed_or_completed(ask, moderator):
    delete_post(actor=moderator, post=ask(tags=["cheap-pills"]).opening)
    assert (complete_tag("cheap"), find_tags("cheap")) == ([], [])
    assert find_tags("cheap", with_unused=True) == [("cheap-pills", 0)]
