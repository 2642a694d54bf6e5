"""A forum in plain Python, with no database and nothing cached: what the real one must agree with."""

from dataclasses import dataclass, field


@dataclass(eq=False)
class Text:
    """A question's text, an answer or a comment."""

    row: object
    author: object
    ask: "Ask"
    parent: "Text | None" = None
    deleted: bool = False
    comments: list = field(default_factory=list)

    @property
    def is_live(self):
        return not self.deleted and not self.ask.opening.deleted

    def is_seen_by(self, user):
        texts = [self, self.ask.opening, *([self.parent] if self.parent else [])]
        return user.is_moderator or all(not text.deleted or text.author == user for text in texts)


@dataclass(eq=False)
class Ask:
    """A question."""

    row: object
    author: object
    opening: Text = None
    answers: list = field(default_factory=list)
    target: "Ask | None" = None
    duplicates: list = field(default_factory=list)
    declined: set = field(default_factory=set)  # duplicates whose accepted answer it does not want
    choices: list = field(default_factory=list)  # answers accepted for it, the latest first
    tags: dict = field(default_factory=dict)  # False once removed
    follows: dict = field(default_factory=dict)  # False once left

    @property
    def chain(self):
        return [*self.target.chain, self] if self.target else [self]

    @property
    def family(self):
        return [self, *(ask for duplicate in self.duplicates for ask in duplicate.family)]

    @property
    def live_family(self):
        return [ask for ask in self.family if ask is self or not ask.opening.deleted]

    @property
    def page(self):
        return next((ask for ask in self.chain if not ask.opening.deleted), self)

    @property
    def accepted(self):
        lent = [each.accepted for each in self.duplicates if each not in self.declined]
        shown = [answer for ask in self.live_family for answer in ask.answers if not answer.deleted]
        return next((answer for answer in self.choices + lent if answer in shown), None)

    @property
    def shown_tags(self):
        asks = [self] if self.target else self.live_family
        return {
            name
            for ask in asks
            for name in ask.tags
            if all(step.tags.get(name, True) for step in ask.chain[ask.chain.index(self) :])
        }

    @property
    def followers(self):
        return {user.pk for ask in self.chain[0].family for user, is_on in ask.follows.items() if is_on}

    def can_merge_into(self, target):
        ends = (self, target, target.chain[0])
        return not self.target and self not in target.chain and not any(ask.opening.deleted for ask in ends)

    def merge_into(self, target):
        self.target = target
        target.duplicates.append(self)

    def unmerge(self):
        for ask in self.target.chain:
            ask.choices = [answer for answer in ask.choices if answer.ask not in self.family]
        self.target.duplicates.remove(self)
        self.target.declined.discard(self)
        self.target = None

    def accept(self, answer):
        own = [each for each in self.choices if each.ask is self and answer.ask is not self]
        self.choices = [answer, *own]

    def unaccept(self):
        self.choices, self.declined = [], set(self.duplicates)

    def retag(self, name, is_on):
        if is_on or name in self.shown_tags:
            self.tags[name] = is_on

    def follow(self, user, is_on):
        root = self.chain[0]
        for ask in root.family:
            if ask is root or (user in ask.follows and not is_on):
                ask.follows[user] = is_on

    def written_in_by(self, user):
        choices = {ask.follows[user] for ask in self.chain[0].family if user in ask.follows}
        if choices != {False}:
            self.follows.setdefault(user, True)


class Ballots:
    """Every standing vote, in the order cast."""

    def __init__(self):
        self.cast = []

    def vote(self, voter, text, value):
        is_opening = text is text.ask.opening
        rivals = [ask.opening for ask in text.ask.page.live_family] if is_opening and not value else [text]
        counts_already = self.by_voter(text.ask.page.opening if is_opening else text).get(voter)
        if counts_already == value and (voter, text, value) in self.cast:
            return
        self.cast = [vote for vote in self.cast if vote[0] != voter or vote[1] not in rivals]
        self.cast += [(voter, text, value)] if value else []

    def by_voter(self, text):
        texts = [ask.opening for ask in text.ask.live_family] if text is text.ask.opening else [text]
        return {voter: value for voter, on, value in self.cast if on in texts and voter != text.author}

    def score(self, text):
        return sum(self.by_voter(text).values())
