"""Seeded runs of everything that people do to threads, compared after each step with a plain model."""

from contextlib import ExitStack, nullcontext

import pytest
from django.core.exceptions import PermissionDenied, ValidationError
from django.db import transaction
from hypothesis import HealthCheck, settings
from hypothesis import strategies as st
from hypothesis.stateful import (
    RuleBasedStateMachine,
    initialize,
    invariant,
    precondition,
    rule,
    run_state_machine_as_test,
)

from forum.actions.accepting import accept_answer, unaccept_answer
from forum.actions.editing import delete_post, restore_post
from forum.actions.following import follow, unfollow
from forum.actions.merging import merge_questions, unmerge_question
from forum.actions.posting import ask_question, post_answer, post_comment
from forum.actions.tagging import retag_question
from forum.actions.voting import cast_vote
from forum.inbox.follows import follows_of
from forum.lists import Tab, newest_in, read_tab
from forum.merge_preview import preview_merge
from forum.merges import page_of
from forum.models import Question, Tag
from forum.threads import read_thread
from tests.merging.model import Ask, Ballots, Text
from tests.merging.rows import every_row, fresh

MOST_QUESTIONS = 6
NUMBER = st.integers(0, 59)  # picks among however many there are
TAG = st.sampled_from(["red", "green"])


def pick(things, number):
    return things[number % len(things)]


def pk(thing):
    return thing.row.pk if thing else None


def refused_unless(allowed, error=PermissionDenied):
    return nullcontext() if allowed else pytest.raises(error)


class Forum(RuleBasedStateMachine):
    """Actions are handed rows as they were first written, so each also acts like a stale form."""

    def __init__(self, members, moderator):
        super().__init__()
        self.members, self.moderator, self.viewer = members, moderator, members[0]
        self.asks, self.ballots = [], Ballots()
        self.run = ExitStack()
        self.run.enter_context(transaction.atomic())

    def teardown(self):
        transaction.set_rollback(True)
        self.run.close()

    @property
    def answers(self):
        return [answer for ask in self.asks for answer in ask.answers]

    @property
    def posts(self):
        return [ask.opening for ask in self.asks] + self.answers

    def person(self, number):
        """Whoever acts also looks at the forum afterwards."""
        self.viewer = pick([*self.members, self.moderator], number)
        return self.viewer

    @initialize(random=st.randoms(use_true_random=True))
    def start(self, random):
        """With answers, votes and merges already in place, so that a short run gets far."""

        def any_number():
            return random.randrange(60)

        for number in range(4):
            self.ask(number, random.choice(["red", "green"]))
            self.answer(any_number(), number)
            self.vote_on_question(any_number(), number, random.choice([1, -1]))
            if random.random() < 0.6:
                self.accept(number, number, is_on=True)
        for _ in range(3):
            self.merge(any_number(), any_number())

    @precondition(lambda self: len(self.asks) < MOST_QUESTIONS)
    @rule(who=NUMBER, tag=TAG)
    def ask(self, who, tag):
        author = self.person(who)
        row = ask_question(author=author, title="Title", body="Text", tags=[tag])
        ask = Ask(row, author, tags={tag: True}, follows={author: True})
        ask.opening = Text(row.opening, author, ask)
        self.asks.append(ask)

    @rule(who=NUMBER, which=NUMBER)
    def answer(self, who, which):
        author, ask = self.person(who), pick(self.asks, which)
        with refused_unless(ask.opening.is_live):
            ask.answers.append(Text(post_answer(author=author, question=ask.row, body="Text"), author, ask))
            ask.written_in_by(author)

    @rule(who=NUMBER, which=NUMBER)
    def comment(self, who, which):
        author, parent = self.person(who), pick(self.posts, which)
        with refused_unless(parent.is_live):
            row = post_comment(author=author, parent=parent.row, body="Text")
            parent.comments.append(Text(row, author, parent.ask, parent))
            parent.ask.written_in_by(author)

    @rule(who=NUMBER, which=NUMBER, value=st.sampled_from([1, -1, 0]))
    def vote_on_question(self, who, which, value):
        ask = pick(self.asks, which)
        self.vote(self.person(who), ask.opening, value, authors=[ask.author, ask.page.author])

    @rule(who=NUMBER, which=NUMBER, value=st.sampled_from([1, -1, 0]))
    def vote_on_answer(self, who, which, value):
        answer = pick(self.answers, which)
        self.vote(self.person(who), answer, value, authors=[answer.author])

    def vote(self, voter, text, value, authors):
        with refused_unless(text.is_live and voter not in authors):
            cast_vote(voter=voter, post=text.row, value=value)
            self.ballots.vote(voter, text, value)

    @rule(which=NUMBER, tag=TAG, is_on=st.booleans())
    def retag(self, which, tag, is_on):
        ask = pick(self.asks, which)
        with refused_unless(ask.opening.is_live):
            retag_question(actor=self.moderator, question=ask.row, **{"add" if is_on else "remove": [tag]})
            ask.retag(tag, is_on)

    @rule(who=NUMBER, which=NUMBER, is_on=st.booleans())
    def follow(self, who, which, is_on):
        user, ask = self.person(who), pick(self.asks, which)
        (follow if is_on else unfollow)(user=user, subject=ask.row)
        ask.follow(user, is_on)

    @rule(who=NUMBER, which=NUMBER, is_on=st.booleans())
    def accept(self, who, which, is_on):
        actor, answer = self.person(who), pick(self.answers, which)
        live = [ask for ask in answer.ask.chain if ask.opening.is_live]
        theirs = [ask for ask in live if actor in (ask.author, self.moderator)]
        with refused_unless(theirs and (answer.is_live if is_on else answer.ask.opening.is_live)):
            (accept_answer if is_on else unaccept_answer)(actor=actor, answer=answer.row)
            if is_on:
                theirs[0].accept(answer)
            elif theirs[0].accepted is answer:
                theirs[0].unaccept()

    @rule(which=NUMBER)
    def accept_as_moderator(self, which):
        self.accept(len(self.members), which, is_on=True)

    @rule(which=NUMBER)
    def delete_or_restore(self, which):
        text = pick(self.posts, which)
        (restore_post if text.deleted else delete_post)(actor=self.moderator, post=text.row)
        text.deleted = not text.deleted

    @rule(which=NUMBER, into=NUMBER)
    def merge(self, which, into):
        duplicate, target = pick(self.asks, which), pick(self.asks, into)
        if not duplicate.can_merge_into(target):
            with refused_unless(duplicate.target is target, ValidationError):
                merge_questions(actor=self.moderator, duplicate=duplicate.row, target=target.row)
            return
        preview = preview_merge(fresh(duplicate.row), fresh(target.row))
        merge_questions(actor=self.moderator, duplicate=duplicate.row, target=target.row)
        root = target.chain[0]
        tags, followers = root.shown_tags, root.followers
        duplicate.merge_into(target)

        assert preview.thread == root.row
        assert preview.accepted == (root.accepted and root.accepted.row)
        assert preview.score_after == self.ballots.score(root.opening)
        assert preview.answers == sum(answer.is_live for ask in duplicate.family for answer in ask.answers)
        assert set(preview.new_tags) == root.shown_tags - tags
        assert preview.new_followers == len(root.followers - followers)

    @rule(which=NUMBER)
    def unmerge(self, which):
        duplicate = pick([ask for ask in self.asks if ask.target] or self.asks, which)
        with refused_unless(duplicate.target, ValidationError):
            unmerge_question(actor=self.moderator, duplicate=duplicate.row)
            duplicate.unmerge()

    @rule(pairs=st.lists(st.tuples(NUMBER, NUMBER), min_size=3, max_size=5), random=st.randoms())
    def merge_some_and_undo_them_in_any_order(self, pairs, random):
        """This one needs no model to say what is right."""
        before, apart = every_row(), [ask for ask in self.asks if not ask.target]
        for which, into in pairs:
            self.merge(which, into)
        merged = [ask for ask in apart if ask.target]
        for duplicate in random.sample(merged, len(merged)):
            unmerge_question(actor=self.moderator, duplicate=duplicate.row)
            duplicate.unmerge()
        assert every_row() == before

    @invariant()
    def every_question_agrees(self):
        rows = Question.objects.select_related("merged_root").in_bulk()
        for ask in self.asks:
            row = rows[ask.row.pk]
            assert (row.merged_into_id, row.thread_id) == (pk(ask.target), pk(ask.chain[0]))
            assert (row.accepted_answer_id, page_of(row)) == (pk(ask.accepted), ask.page.row)
            if ask.page is ask and ask.opening.is_seen_by(self.viewer):
                assert self.real_page(row) == self.modelled_page(ask)

    @invariant()
    def the_lists_agree(self):
        rows = read_tab(Tab.NEWEST).rows
        listed = [ask for ask in reversed(self.asks) if ask.opening.is_live and not ask.target]
        answers = {ask: sum(text.is_live for each in ask.family for text in each.answers) for ask in listed}
        assert [(row.question, row.answers, row.score, set(row.tags)) for row in rows] == [
            (ask.row, answers[ask], self.ballots.score(ask.opening), ask.shown_tags) for ask in listed
        ]
        assert {row.question for row in read_tab(Tab.UNANSWERED).rows} == {
            ask.row for ask in listed if not answers[ask]
        }
        assert {row.question for row in read_tab(Tab.SOLVED).rows} == {
            ask.row for ask in listed if ask.accepted
        }
        for tag in Tag.objects.all():
            assert newest_in(Tab.SOLVED, tag=tag, limit=MOST_QUESTIONS) == [
                ask.row.pk for ask in listed if ask.accepted and tag.name in ask.shown_tags
            ]

    def real_page(self, question):
        thread = read_thread(self.viewer, question)
        voted = [thread.opening, *thread.answers]
        return {
            "posts": {each.post: (each.post.question, each.comments) for each in voted + thread.duplicates},
            "votes": {each.post: (each.score, each.vote) for each in voted},
            "accepted": [each.post for each in thread.answers if each.accepted],
            "tags": set(thread.tags),
            "followers": set(follows_of(question).values_list("user", flat=True)),
        }

    def modelled_page(self, ask):
        def seen(texts):
            return [text for text in texts if text.is_seen_by(self.viewer)]

        voted = seen([ask.opening, *(answer for each in ask.family for answer in each.answers)])
        shown = voted + seen(each.opening for each in ask.family)
        return {
            "posts": {text.row: (text.ask.row, [each.row for each in seen(text.comments)]) for text in shown},
            "votes": {
                text.row: (self.ballots.score(text), self.ballots.by_voter(text).get(self.viewer, 0))
                for text in voted
            },
            "accepted": [text.row for text in voted if text is ask.accepted],
            "tags": ask.shown_tags,
            "followers": ask.followers,
        }


@pytest.mark.parametrize(("runs", "steps"), [(4, 25), pytest.param(50, 40, marks=pytest.mark.slow)])
def test_the_forum_agrees_with_the_model(runs, steps, asker, helper, outsider, moderator):
    seeded = settings(
        derandomize=True,
        database=None,
        deadline=None,
        max_examples=runs,
        stateful_step_count=steps,
        suppress_health_check=list(HealthCheck),
    )
    run_state_machine_as_test(lambda: Forum([asker, helper, outsider], moderator), settings=seeded)
