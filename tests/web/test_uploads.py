import os
from datetime import timedelta

import pytest
from django.core.files.storage import default_storage
from django.core.files.uploadedfile import SimpleUploadedFile
from django.utils import timezone

from forum.actions.editing import delete_post, edit_post, restore_post
from forum.actions.posting import post_answer
from forum.actions.uploading import UNPOSTED_LIFE, add_upload
from forum.models import Event, Upload
from forum.pace import UPLOADS
from forum.tasks import clear_uploads
from tests import texts
from tests.html import Document
from tests.images import saved

NUDGE = "Is the error in your image?"


def file(content=None, name="shot.png"):
    return {"image": SimpleUploadedFile(name, saved() if content is None else content)}


@pytest.fixture
def upload(asker):
    return add_upload(uploader=asker, content=saved())


@pytest.fixture
def shown(ask, upload):
    return ask(f"It fails like this:\n\n{upload.markdown}")


@pytest.fixture
def is_public(client, upload):
    return lambda: client.get(upload.get_absolute_url()).status_code == 200


def test_an_image_from_the_editor_shows_in_the_post(client, signed_in, asker, ask):
    reply = signed_in(asker).post("/editor/image/", file(saved(format="JPEG"), name="my-plans.html"))

    page = Document(ask(reply.json()["text"]).opening.body_html)
    (address,) = [attributes["src"] for tag, attributes in page.elements if tag == "img"]
    image = client.get(address)

    assert "plans" not in address
    assert image["Content-Type"] == "image/jpeg"
    assert image["X-Content-Type-Options"] == "nosniff"
    assert image.getvalue().startswith(b"\xff\xd8")


def test_an_image_is_on_the_disk_when_it_is_acknowledged_and_no_other_account_can_read_it(
    asker, settings, tmp_path, monkeypatch
):
    folder = settings.MEDIA_ROOT = tmp_path / "uploads"
    synced, fsync = set(), os.fsync
    monkeypatch.setattr(os, "fsync", lambda handle: synced.add(os.fstat(handle).st_ino) or fsync(handle))

    image = folder / add_upload(uploader=asker, content=saved()).name

    assert {path.stat().st_ino for path in (image, folder, tmp_path)} <= synced
    assert [path.stat().st_mode & 0o777 for path in (image, folder)] == [0o600, 0o700]


def test_a_browser_keeps_an_image_only_while_it_may_be_shown(client, shown, upload, asker):
    first = client.get(upload.get_absolute_url())
    again = {"path": upload.get_absolute_url(), "headers": {"If-None-Match": first["ETag"]}}

    assert set(first["Cache-Control"].split(", ")) == {"private", "no-cache"}
    assert client.get(**again).status_code == 304
    delete_post(actor=asker, post=shown.opening)
    assert client.get(**again).status_code == 404


@pytest.mark.parametrize(("content", "reason"), [(b"<svg/>", "not a PNG"), (b"", "empty")])
def test_the_editor_is_told_why_a_file_was_refused(signed_in, asker, content, reason):
    reply = signed_in(asker).post("/editor/image/", file(content), headers={"X-Requested-With": "fetch"})

    assert reply.status_code == 400
    assert reason in reply.json()["error"]["message"]
    assert not Upload.objects.exists()


def test_visitors_and_suspended_members_cannot_add_images(client, signed_in, asker):
    asker.suspended_until = timezone.now() + timedelta(days=1)
    asker.save()

    assert client.post("/editor/image/", file()).status_code == 403
    assert signed_in(asker).post("/editor/image/", file()).status_code == 403
    assert not Upload.objects.exists()


def test_without_a_script_a_page_gives_the_line_to_copy(signed_in, asker):
    browser = signed_in(asker)
    assert b'href="/uploads/" target="_blank"' in browser.get("/questions/ask/").content
    assert "not a PNG" in Document(browser.post("/uploads/", file(b"text"))).words

    page = Document(browser.post("/uploads/", file(), follow=True))

    assert Upload.objects.get().markdown in [attributes.get("value") for _, attributes in page.elements]
    assert "paste that as text" in page.words


def test_a_bot_adds_and_removes_an_image(api, asker, outsider):
    assert api().post("/api/v1/uploads/", file(), format="multipart").status_code == 401
    assert api(asker).post("/api/v1/uploads/", file(b"text"), format="multipart").status_code == 400

    added = api(asker).post("/api/v1/uploads/", file(), format="multipart").json()

    assert added["url"] == f"http://testserver/uploads/{added['name']}"
    assert (added["width"], added["height"]) == (320, 80)
    assert api(outsider).delete(f"/api/v1/uploads/{added['name']}/").status_code == 404
    assert api(asker).delete("/api/v1/uploads/%00/").status_code == 404
    assert api(asker).delete(f"/api/v1/uploads/{added['name']}/").status_code == 204
    assert Upload.objects.get().removed_at


def test_removed_images_still_count_towards_the_limit(api, asker, settings):
    settings.RATE_LIMITS = True
    for _ in range(UPLOADS.an_hour):
        add_upload(uploader=asker, content=saved())
    Upload.objects.update(removed_at=timezone.now())

    assert api(asker).post("/api/v1/uploads/", file(), format="multipart").status_code == 429


def test_an_unposted_image_is_seen_only_by_its_uploader(upload, signed_in, asker, outsider, is_public):
    assert signed_in(asker).get(upload.get_absolute_url()).status_code == 200
    assert signed_in(outsider).get(upload.get_absolute_url()).status_code == 404
    assert not is_public()


def test_an_image_is_hidden_and_restored_with_its_post(shown, upload, moderator, signed_in, is_public):
    delete_post(actor=moderator, post=shown.opening)
    assert not is_public()
    assert signed_in(moderator).get(upload.get_absolute_url()).status_code == 200

    restore_post(actor=moderator, post=shown.opening)
    assert is_public()


def test_an_image_that_is_edited_out_is_hidden_until_it_is_put_back(shown, upload, asker, is_public):
    edit_post(editor=asker, post=shown.opening, body="Never mind.")
    assert not is_public()

    edit_post(editor=asker, post=shown.opening, body=upload.markdown)
    assert is_public()


def test_an_image_stays_while_another_post_shows_it(shown, upload, ask, asker, helper, is_public):
    post_answer(author=helper, question=ask(), body=f"Like this one? {upload.markdown}")

    delete_post(actor=asker, post=shown.opening)

    assert is_public()


def test_knowing_its_address_does_not_bring_a_hidden_image_back(
    shown, upload, ask, asker, outsider, is_public
):
    delete_post(actor=asker, post=shown.opening)

    ask(upload.markdown, author=outsider)

    assert not is_public()


@pytest.mark.parametrize("who", ["asker", "moderator"])
def test_removing_an_image_erases_its_file(
    request, who, shown, upload, signed_in, django_capture_on_commit_callbacks
):
    actor = request.getfixturevalue(who)
    browser, removal = signed_in(actor), f"/uploads/{upload.name}/remove/"
    images = f"/posts/{shown.opening.pk}/images/"
    assert images.encode() in browser.get(shown.get_absolute_url()).content
    assert removal.encode() in browser.get(images).content
    assert shown.title in Document(browser.get(removal)).words

    with django_capture_on_commit_callbacks(execute=True):
        browser.post(removal, {"reason": "It shows a key"})

    assert not default_storage.exists(upload.name)
    assert browser.get(upload.get_absolute_url()).status_code == 404
    event = Event.objects.get(kind=Event.Kind.IMAGE_REMOVED)
    assert (event.actor, event.post, event.reason) == (actor, shown.opening, "It shows a key")


def test_an_outsider_cannot_remove_an_image(shown, upload, signed_in, outsider, is_public):
    assert signed_in(outsider).post(f"/uploads/{upload.name}/remove/").status_code == 403
    assert is_public()


def test_only_old_images_that_no_post_ever_showed_are_cleared(
    shown, upload, asker, django_capture_on_commit_callbacks
):
    edit_post(editor=asker, post=shown.opening, body="Only its history shows it now.")
    forgotten = add_upload(uploader=asker, content=saved())
    Upload.objects.update(created_at=timezone.now() - UNPOSTED_LIFE)
    in_a_draft = add_upload(uploader=asker, content=saved())

    with django_capture_on_commit_callbacks(execute=True):
        clear_uploads()

    assert set(Upload.objects.all()) == {upload, in_a_draft}
    files = [default_storage.exists(each.name) for each in (upload, in_a_draft, forgotten)]
    assert files == [True, True, False]


def test_only_the_asker_of_an_image_without_an_error_is_nudged(
    shown, upload, ask, asker, outsider, signed_in, work
):
    with_error, without_image = ask(f"{upload.markdown}\n\n{texts.SHAPE_ERROR}"), ask("How do I start?")
    work()

    def nudges(user, url):
        return NUDGE in Document(signed_in(user).get(url)).words

    assert nudges(asker, shown.get_absolute_url())
    assert nudges(asker, f"/questions/{shown.pk}/-/diagnosis/")
    assert not nudges(outsider, shown.get_absolute_url())
    assert not nudges(asker, with_error.get_absolute_url())
    assert not nudges(asker, without_image.get_absolute_url())
