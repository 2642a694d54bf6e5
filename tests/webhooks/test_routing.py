"""Which events reach which webhooks."""

import json
from datetime import timedelta

import pytest
from django.core.management import call_command
from django.utils import timezone

from forum.actions.flagging import flag_post
from forum.actions.merging import merge_questions
from forum.actions.posting import post_answer, post_comment
from forum.actions.samples import load_samples
from forum.actions.tag_names import merge_tags, rename_tag, separate_synonym
from forum.actions.tagging import retag_question
from forum.models import Errand, Event, Question
from tests import texts
from unstuck.webhooks.actions import change_webhook
from unstuck.webhooks.models import Delivery, Topic, Webhook
from unstuck.webhooks.routing import route


def heard(webhook):
    return list(webhook.deliveries.order_by("pk").values_list("topic", flat=True))


def test_each_webhook_hears_once_of_just_its_events(hook, ask, solve, work, moderator, outsider, deliver):
    target = ask()
    solve(target)
    work()
    everything, some = hook(), hook(Topic.SOLVED, Topic.FLAGGED)
    question = ask()
    work()
    post_comment(author=outsider, parent=question.opening, body="Me too")
    solve(question)
    work()
    merge_questions(actor=moderator, duplicate=question, target=target)
    flag_post(flagger=outsider, post=question.opening, kind="spam")

    deliver()
    for event in question.events.filter(kind__in=["asked", "accepted"]):
        route(event)

    assert heard(everything) == Topic.values
    assert heard(some) == [Topic.SOLVED, Topic.FLAGGED]


def test_a_forum_without_webhooks_does_no_work_for_them(question):
    assert not Errand.objects.filter(task__contains="webhooks").exists()


def test_a_tag_that_triage_adds_brings_the_question_and_what_came_before_it(hook, ask, helper, work, deliver):
    torch, jax, untagged = hook(tags=["PyTorch"]), hook(tags=["jax"]), hook(Topic.ASKED)
    post_answer(author=helper, question=ask(), body="Quicker than triage.")
    deliver()
    assert (heard(torch), heard(untagged)) == ([], [Topic.ASKED])

    work()
    deliver()

    assert heard(torch) == [Topic.ASKED, Topic.ANSWERED, Topic.TRIAGED]
    assert (heard(jax), heard(untagged)) == ([], [Topic.ASKED])


def test_a_tag_that_a_person_adds_brings_only_a_new_question(hook, ask, admin, moderator, deliver):
    slurm, changed = hook(tags=["slurm"]), hook(tags=["other"])
    old, new = ask(), ask()
    deliver()
    week_ago = timezone.now() - timedelta(days=7)
    Webhook.objects.update(created_at=week_ago, listening_since=week_ago)
    Event.objects.filter(question=old).update(created_at=week_ago + timedelta(days=1))
    change_webhook(actor=admin, webhook=changed, tags=["slurm"])
    late = hook(tags=["slurm"])

    for question in (old, new):
        retag_question(actor=moderator, question=question, add=["slurm"])
    deliver()

    assert [delivery.event.question for delivery in slurm.deliveries.all()] == [new]
    assert heard(changed) == heard(late) == []


@pytest.mark.parametrize(
    ("steps", "wanted"),
    [
        ([(rename_tag, {"name": "cluster"})], {"cluster": 1, "slurm": 1, "hpc": 0}),
        ([(rename_tag, {"name": "cluster"}), (separate_synonym, {})], {"cluster": 1, "slurm": 0}),
        ([(merge_tags, {"into": "hpc"})], {"hpc": 1, "slurm": 1}),
        ([(merge_tags, {"into": "hpc"}), (separate_synonym, {"undo_merge": True})], {"hpc": 0, "slurm": 1}),
    ],
)
def test_a_filter_follows_its_tag_through_renames_and_merges(hook, ask, moderator, deliver, steps, wanted):
    ask(tags=["slurm", "hpc"])
    webhook = hook(tags=["slurm"])
    for action, options in steps:
        action(actor=moderator, **{"name" if action is separate_synonym else "tag_name": "slurm"}, **options)

    questions = {name: ask(tags=[name]) for name in wanted}
    deliver()

    counts = {
        name: webhook.deliveries.filter(event__question=each).count() for name, each in questions.items()
    }
    assert counts == wanted


def test_a_duplicate_counts_as_having_the_tags_of_its_target(hook, ask, moderator, deliver):
    target, duplicate = ask(tags=["slurm"]), ask()
    webhook = hook(tags=["slurm"])

    merge_questions(actor=moderator, duplicate=duplicate, target=target)
    deliver()

    assert heard(webhook) == [Topic.MERGED]


def test_a_merge_that_solves_a_thread_is_told_as_both(hook, ask, solve, moderator, deliver):
    target, duplicate = ask(), ask()
    solve(duplicate)
    both, solutions = hook(Topic.SOLVED, Topic.MERGED), hook(Topic.SOLVED)

    merge_questions(actor=moderator, duplicate=duplicate, target=target)
    deliver()

    assert (heard(both), heard(solutions)) == ([Topic.MERGED, Topic.SOLVED], [Topic.SOLVED])


def test_a_chat_hears_only_of_the_first_triage(hook, receiver, ask, asker, work, deliver):
    bot, chat = hook(Topic.TRIAGED), hook(Topic.TRIAGED, format="slack")
    question = ask()
    work()
    post_comment(author=asker, parent=question.opening, body="It is torch 2.3.")
    work()

    deliver()

    assert (len(heard(bot)), len(heard(chat))) == (2, 1)
    payloads = [each.json for each in receiver.received if "data" in each.json]
    assert [payload["data"]["triage"]["first"] for payload in payloads] == [True, False]


@pytest.mark.slow
def test_samples_and_imports_fire_nothing_but_a_reply_to_one_does(hook, helper, work, deliver, tmp_path):
    webhook = hook()
    load_samples()
    answers = [{"id": "2", "body": "Install it.", "accepted": True}]
    thread = {"id": "1", "title": "No cv2", "body": texts.MISSING_MODULE, "answers": answers}
    (tmp_path / "threads.jsonl").write_text(json.dumps(thread))
    call_command("import", str(tmp_path / "threads.jsonl"))
    work()
    deliver()
    assert not Delivery.objects.exists()

    post_answer(author=helper, question=Question.objects.get(title="No cv2"), body="Or use Pillow.")
    deliver()

    assert heard(webhook) == [Topic.ANSWERED]
