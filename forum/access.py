"""The one rule for what a visitor can see. What they cannot see looks absent."""

from django.db.models import Q, QuerySet
from django.http import Http404

from forum.models import Post, Question, Token, User, Visitor
from forum.permissions import can_revoke_for, is_moderator
from pastes.secrets import make_storable


def listed_questions() -> QuerySet[Question]:
    """What lists and similar threads may show, to anyone."""
    return Question.objects.filter(deleted_at=None, merged_into=None)


def visible_questions(user: Visitor) -> QuerySet[Question]:
    return Question.objects.filter(_not_deleted_for(user))


def visible_posts(user: Visitor) -> QuerySet[Post]:
    """A post is seen only where its thread, and the post that it comments on, are."""
    return Post.objects.filter(
        _not_deleted_for(user), _not_deleted_for(user, "parent__"), _not_deleted_for(user, "question__")
    )


def access_question(user: Visitor, question_id: int) -> Question:
    question = visible_questions(user).filter(pk=question_id).first()
    if question is None:
        raise Http404("There is no such question.")
    return question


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


def _not_deleted_for(user: Visitor, path: str = "") -> Q:
    """Deleted things stay visible to their author and to moderators, who may restore them."""
    if is_moderator(user):
        return Q()
    present = Q(**{f"{path}deleted_at": None})
    return present | Q(**{f"{path}author": user}) if user.is_authenticated else present
