import pytest

from forum.actions.tag_names import describe_tag, merge_tags, rename_tag
from forum.actions.tagging import retag_question
from forum.models import Tag, TagLink
from forum.tags import tags_of
from tests import texts
from tests.html import Document
from triage.models import Resemblance

MODERATE = ("read", "write", "moderate")


def suggested(response):
    return [each["value"] for _, each in Document(response).elements if each.get("name") == "suggested"]


def test_the_plain_retag_page_applies_only_the_difference(ask, asker, moderator, signed_in):
    question = ask(tags=["gpu", "cuda"])
    retag_question(actor=moderator, question=question, add=["meanwhile"])
    form = {"shown": "gpu cuda", "tags": "GPU, tf", "suggested": ["shape"]}
    signed_in(asker).post(f"/questions/{question.pk}/-/tags/", form)
    assert tags_of(question) == ["gpu", "meanwhile", "tensorflow", "shape"]


def test_a_bad_tag_is_explained_and_the_typing_kept(question, asker, signed_in):
    response = signed_in(asker).post(f"/questions/{question.pk}/-/tags/", {"tags": "gpu <b>"})
    assert response.status_code == 400
    assert "“<b>” cannot be a tag" in Document(response).words
    assert 'value="gpu &lt;b&gt;"' in response.text


def test_triage_suggests_the_family_and_similar_threads_tags(ask, asker, signed_in, work):
    question, other = ask(tags=["unwanted"]), ask(texts.MISSING_MODULE, tags=["cnn", "unwanted", "torch"])
    work()
    Resemblance.objects.get_or_create(question=question, other=other, defaults={"score": 1, "reasons": []})
    retag_question(actor=asker, question=question, remove=["unwanted"])
    assert suggested(signed_in(asker).get(f"/questions/{question.pk}/-/tags/"))[:2] == ["shape", "cnn"]


def test_a_renamed_tags_address_leads_to_its_page_and_description(ask, moderator, client):
    ask(tags=["c++"])
    describe_tag(
        actor=moderator, tag_name="c++", description=f"<i>Native</i> code {texts.HUGGING_FACE_TOKEN}"
    )
    rename_tag(actor=moderator, tag_name="c++", name="c#")
    response = client.get("/tags/c++/?tab=unanswered", follow=True)
    assert response.redirect_chain == [("/tags/c%23/?tab=unanswered", 302)]
    assert "<i>Native</i> code [redacted" in Document(response).words
    assert "My model fails" in response.text


def test_the_tags_page_filters_and_pages_in_the_same_few_queries(
    question, client, django_assert_max_num_queries
):
    tags = Tag.objects.bulk_create(Tag(name=f"tag-{number:03}") for number in range(130))
    TagLink.objects.bulk_create(TagLink.between(question, tag, "chosen") for tag in tags)
    with django_assert_max_num_queries(8):
        last = Document(client.get("/tags/?page=3")).words
    assert "tag-129" in last
    assert "tag-119" not in last
    assert Document(client.get("/tags/?q=G-01")).words.count("1 question") == 10


def test_ticked_threads_are_retagged_and_stay_ticked_after_a_mistake(ask, moderator, signed_in):
    ticked, passed_over = ask(tags=["old"]), ask(tags=["old"])
    client = signed_in(moderator)
    assert client.get("/tags/old/?retag").text.count('name="questions"') == 2
    form = {"questions": [ticked.pk], "add": "ne/w", "remove": "old", "next": "/tags/old/?retag"}
    refused = client.post("/moderation/tags/-/retag/", form)
    assert refused.status_code == 400
    assert [each["value"] for _, each in Document(refused).elements if "checked" in each] == [str(ticked.pk)]
    assert client.post("/moderation/tags/-/retag/", form | {"add": "new"}).url == "/tags/old/?retag"
    assert (tags_of(ticked), tags_of(passed_over)) == (["new"], ["old"])


def test_a_moderator_previews_a_merge_makes_it_and_undoes_it(ask, moderator, signed_in):
    question, _ = ask(tags=["gpus"]), ask(tags=["gpu"])
    client = signed_in(moderator)
    preview = Document(client.get("/moderation/tags/gpus/merge/?into=gpu")).words
    assert "1 thread will have gpu in place of gpus" in preview
    assert "Undo the merge" in client.post("/moderation/tags/gpus/merge/", {"into": "gpu"}, follow=True).text
    assert tags_of(question) == ["gpu"]
    client.post("/moderation/tags/gpus/separate/", {"undo_merge": "1"})
    assert tags_of(question) == ["gpus"]


def test_built_in_synonyms_can_be_managed_before_any_thread(moderator, signed_in):
    client = signed_in(moderator)
    assert "torch pytorch" in Document(client.get("/moderation/tags/")).words
    assert (
        client.post("/moderation/tags/torch/rename/", {"name": "pytorch"}).url == "/moderation/tags/pytorch/"
    )


def test_the_api_retags_renames_merges_and_undoes(ask, asker, moderator, api):
    question = ask(tags=["gpus"])
    client = api(moderator, MODERATE)
    retagged = api(asker).post(f"/api/v1/questions/{question.pk}/tags/", {"add": ["pytorch"]})
    assert retagged.json()["tags"] == ["gpus", "torch"]
    bulk = client.post("/api/v1/tags/-/retag/", {"questions": [question.pk], "add": ["cuda"]})
    assert bulk.json() == {"changed": [question.pk]}
    client.post("/api/v1/tags/cuda/describe/", {"description": "Cards"})
    client.post("/api/v1/tags/cuda/rename/", {"name": "gpu"})
    client.post("/api/v1/tags/gpu/synonyms/", {"name": "card"})
    assert client.get("/api/v1/tags/gpus/merge/preview/?into=card").json()["shared"] == 1
    merged = client.post("/api/v1/tags/gpus/merge/", {"into": "gpu"}).json()
    assert merged == {
        "name": "gpu",
        "description": "Cards",
        "synonyms": ["card", "cuda", "gpus"],
        "threads": 1,
    }
    assert api().get("/api/v1/tags/?q=card").json()["results"] == [merged]
    assert client.post("/api/v1/tags/gpus/separate/", {"undo_merge": True}).json()["threads"] == 1


@pytest.mark.parametrize(
    ("path", "status"),
    [("/api/v1/tags/%00/", 404), ("/tags/?q=%00&page=x", 200), ("/tags/-/complete/?q=%00%25", 200)],
)
def test_odd_names_are_no_fault(db, client, path, status):
    assert client.get(path).status_code == status


@pytest.mark.parametrize(
    ("action", "form"),
    [("describe", {"description": "Memory."}), ("rename", {"name": "memory"}), ("merge", {"into": "cuda"})],
)
def test_a_form_older_than_its_tags_merge_leaves_the_other_tag_alone(
    ask, moderator, admin, signed_in, action, form
):
    question = ask(tags=["oom", "gpu", "cuda"])
    merge_tags(actor=admin, tag_name="oom", into="gpu")

    response = signed_in(moderator).post(f"/moderation/tags/oom/{action}/", form)

    assert response.status_code == 400
    assert "“oom” is now a synonym of “gpu”" in response.text
    assert tags_of(question) == ["gpu", "cuda"]
    assert Tag.objects.get(name="gpu").description == ""
