"""The one rule for what a visitor can see. What they cannot see looks absent."""

from django.db.models import Q, QuerySet
from django.http import Http404

from forum.models import Post, Question, Token, User, Visitor
from forum.permissions import can_revoke_for, is_moderator
from forum.prepared import prepared
from pastes.secrets import make_storable

NOBODY = 0  # in a prepared query, the id of a visitor who is not signed in


def listed_questions() -> QuerySet[Question]:
    """What lists and similar threads may show, to anyone."""
    return Question.objects.filter(deleted_at=None, merged_into=None)


def visible_questions(user: Visitor) -> QuerySet[Question]:
    return Question.objects.filter(_not_deleted_for(user.pk, is_moderator(user)))


def visible_posts(user: Visitor) -> QuerySet[Post]:
    return posts_seen_by(user.pk, moderates=is_moderator(user))


def posts_seen_by(member_id: int | None, *, moderates: bool) -> QuerySet[Post]:
    """A post is seen only where its thread, and the post that it comments on, are."""
    paths = ("", "parent__", "question__")
    return Post.objects.filter(*(_not_deleted_for(member_id, moderates, path) for path in paths))


def access_question(user: Visitor, question_id: int) -> Question:
    found = _question(question_id, user.pk or NOBODY, moderates=is_moderator(user))
    if not found:
        raise Http404("There is no such question.")
    return found[0]


def access_post(user: Visitor, post_id: int, *, kind: Post.Kind | None = None) -> Post:
    post = visible_posts(user).select_related("question").filter(pk=post_id).first()
    if post is None or kind not in (None, post.kind):
        raise Http404(f"There is no such {kind or 'post'}.")
    return post


def access_member(user: Visitor, username: str) -> User:
    """A deleted account's profile would tie its posts together, so only moderators see it."""
    members = User.objects.all() if is_moderator(user) else User.objects.exclude(kind=User.Kind.DELETED)
    member = members.filter(username__iexact=make_storable(username)).first()
    if member is None:
        raise Http404("There is no such member.")
    return member


def access_bot(user: Visitor, username: str) -> User:
    """To manage its tokens."""
    bot = User.objects.filter(kind=User.Kind.BOT, username__iexact=make_storable(username)).first()
    if bot is None or not can_revoke_for(user, bot):
        raise Http404("There is no such bot.")
    return bot


def access_token(user: Visitor, token_id: int) -> Token:
    token = Token.objects.select_related("owner").filter(pk=token_id).first()
    if token is None or not can_revoke_for(user, token.owner):
        raise Http404("There is no such token.")
    return token


@prepared
def _question(question_id: int, member_id: int, *, moderates: bool) -> QuerySet[Question]:
    return Question.objects.filter(_not_deleted_for(member_id, moderates), pk=question_id)


def _not_deleted_for(member_id: int | None, moderates: bool, path: str = "") -> Q:
    """Deleted things stay visible to their author and to moderators, who may restore them."""
    if moderates:
        return Q()
    present = Q(**{f"{path}deleted_at": None})
    return present if member_id is None else present | Q(**{f"{path}author": member_id})
