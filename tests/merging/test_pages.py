import pytest

from forum.actions.editing import delete_post, edit_post, restore_post
from forum.actions.posting import post_answer, post_comment
from forum.actions.voting import cast_vote
from tests import texts
from tests.html import Document
from tests.merging.rows import fresh
from tests.web.test_pages import queries


def test_an_old_link_leads_to_the_end_of_the_chain_for_as_long_as_it_is_merged(
    duplicate, target, third, merge, unmerge, client
):
    merge(duplicate, target)
    merge(target, third)

    page = client.get(duplicate.get_absolute_url(), follow=True)

    assert page.redirect_chain == [(f"{third.get_absolute_url()}?from={duplicate.pk}", 302)]
    assert "Your link was to The duplicate" in Document(page).words
    folds = [found for tag, found in Document(page).elements if tag == "details" and "open" in found]
    assert f"question-{duplicate.pk}" in [found.get("id") for found in folds]

    unmerge(duplicate)
    assert client.get(duplicate.get_absolute_url()).status_code == 200


def test_the_target_shows_all_that_the_duplicate_held(duplicate, target, solve, helper, merge, client):
    edit_post(editor=duplicate.author, post=duplicate.opening, body=texts.SHAPE_ERROR)
    post_comment(author=helper, parent=duplicate.opening, body="Which version?")
    merge(solve(duplicate, "Their fix."), solve(target, "Our fix."), reason="Same layer")

    page = Document(client.get(target.get_absolute_url()))

    for words in ("by moderator just now: Same layer", "mat1 and mat2 shapes", "Which version?", "2 answers"):
        assert words in page.words
    assert "Written for The duplicate ✓ Accepted there Their fix." in page.words
    assert page.words.index("Our fix.") < page.words.index("Their fix.")
    anchors = [found["id"] for _, found in page.elements if "id" in found]
    assert {f"post-{post.pk}" for post in duplicate.posts.all()} <= set(anchors)
    assert len(anchors) == len(set(anchors))


def test_each_person_is_offered_what_they_may_do(duplicate, target, helper, moderator, merge, signed_in):
    post_answer(author=helper, question=duplicate, body="Try this.")
    merge(duplicate, target)

    def offered(user):
        page = Document(signed_in(user).get(target.get_absolute_url())).words
        return [
            each for each in ("Unmerge", "Accept this answer", "Accept for your question") if each in page
        ]

    assert offered(moderator) == ["Unmerge", "Accept this answer"]
    assert offered(target.author) == ["Accept this answer"]
    assert offered(duplicate.author) == ["Accept for your question"]
    assert offered(helper) == []


def test_an_answer_from_a_stale_form_is_shown(duplicate, target, helper, merge, signed_in):
    merge(duplicate, target)

    page = signed_in(helper).post(f"/questions/{duplicate.pk}/-/answer/", {"body": "Late."}, follow=True)

    assert page.context["question"] == target
    assert "Written for The duplicate Late." in Document(page).words


def test_the_vote_buttons_answer_with_the_combined_score(duplicate, target, helper, admin, merge, signed_in):
    cast_vote(voter=admin, post=duplicate.opening, value=1)
    merge(duplicate, target)

    url = f"/posts/{target.opening.pk}/vote/"
    buttons = signed_in(helper).post(url, {"value": "1"}, headers={"X-Requested-With": "fetch"})

    assert Document(buttons).words == "▲ 2 ▼"


@pytest.mark.parametrize("deleter", ["asker", "moderator"])
def test_a_deleted_target_leaves_its_duplicate_at_its_own_address(
    deleter, request, duplicate, target, solve, merge, client
):
    actor = request.getfixturevalue(deleter)
    merge(solve(duplicate, "Their fix."), solve(target, "Our fix."))

    delete_post(actor=actor, post=target.opening)

    page = client.get(duplicate.get_absolute_url()).text
    assert all(words in page for words in ("It fails for me too.", "Their fix.", "has since been deleted"))
    assert not any(words in page for words in ("The target", "Our fix."))

    restore_post(actor=actor, post=target.opening)
    assert client.get(duplicate.get_absolute_url()).status_code == 302


def test_a_deleted_duplicate_leaves_the_targets_page(duplicate, target, solve, merge, client):
    merge(solve(duplicate, "Their fix."), target)

    delete_post(actor=duplicate.author, post=duplicate.opening)

    page = client.get(f"{target.get_absolute_url()}?from={duplicate.pk}").text
    assert not any(words in page for words in ("The duplicate", "Their fix.", "✓ Solved"))


def test_a_duplicates_title_and_the_reason_stay_text(ask, target, solve, merge, client):
    markup = '"><marquee>'
    duplicate = solve(ask("Text", title=markup))
    merge(duplicate, target, reason=f"{markup} {texts.HUGGING_FACE_TOKEN}")

    page = client.get(duplicate.get_absolute_url(), follow=True)

    assert Document(page).words.count(markup) == 4
    assert "<marquee>" not in page.text
    assert texts.HUGGING_FACE_TOKEN not in page.text


def test_a_profile_marks_a_merged_question(duplicate, target, merge, client):
    merge(duplicate, target)

    assert "Merged The duplicate" in Document(client.get("/users/outsider/")).words


def test_merges_add_one_query_to_a_page_however_many(ask, target, solve, helper, merge, signed_in):
    client, urls = signed_in(target.author), [target.get_absolute_url(), "/questions/"]
    on_thread, on_list = (queries(client, url) for url in urls)
    for _ in range(3):
        duplicate = solve(ask("Text"))
        post_comment(author=helper, parent=duplicate.opening, body="Text")
        merge(ask("Text"), duplicate)
        merge(duplicate, target)
        merge(ask("Text"), ask("Text"))
    client.get(urls[0])  # marks the news as read

    assert [queries(client, url) for url in urls] == [on_thread + 1, on_list + 1]


def hidden_fields(page):
    fields = (each for _, each in Document(page).elements if each.get("type") == "hidden")
    return {each["name"]: each.get("value", "") for each in fields}


def test_a_preview_of_a_target_that_was_merged_since_merges_nothing(
    duplicate, target, third, admin, merge, signed_in
):
    client, address = signed_in(admin), f"/questions/{duplicate.pk}/-/merge/?other={target.pk}"
    form = hidden_fields(client.get(address))
    merge(target, third)

    assert f"#{target.pk} has already been merged into #{third.pk}" in client.post(address, form).text
    assert fresh(duplicate).merged_into is None


def test_an_old_unmerge_page_leaves_a_newer_merge_alone(
    duplicate, target, third, admin, merge, unmerge, signed_in
):
    merge(duplicate, target)
    client, address = signed_in(admin), f"/questions/{duplicate.pk}/-/unmerge/"
    form = hidden_fields(client.get(address))
    unmerge(duplicate)
    merge(duplicate, third)

    assert f"not merged into #{target.pk} any more" in client.post(address, form, follow=True).text
    assert fresh(duplicate).merged_into == third


def test_a_duplicate_that_outlives_its_target_offers_no_further_merge(
    duplicate, target, moderator, helper, merge, signed_in
):
    merge(duplicate, target)
    delete_post(actor=moderator, post=target.opening)

    page = signed_in(helper).get(duplicate.get_absolute_url()).text
    assert "The duplicate" in page
    assert "Suggest a duplicate" not in page
