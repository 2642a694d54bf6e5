"""Who may do what. Actions enforce these, and pages ask them which buttons to show.

A merged question is as closed or locked as the thread that shows it, but outlives that thread's deletion.
"""

from django.core.exceptions import PermissionDenied

from forum.models import Post, Question, User, Visitor


def require(allowed: bool, reason: str) -> None:
    if not allowed:
        raise PermissionDenied(reason)


def require_standing(user: Visitor) -> None:
    """`can_post`, with the reason for a refusal."""
    if isinstance(user, User):
        require(not user.is_suspended, user.suspension_notice)
        require(_has_owner_in_standing(user), "This bot cannot write while its owner is suspended.")
    require(can_post(user), "This account cannot post.")


def require_open(user: Visitor, question: Question) -> None:
    """`can_reply`, with the reason for a refusal."""
    require_standing(user)
    require(not _is_locked_for(user, question), "A moderator has locked this thread.")
    require(can_reply(user, question), "This thread has been deleted.")


def is_moderator(user: Visitor) -> bool:
    return isinstance(user, User) and user.is_moderator


def is_admin(user: Visitor) -> bool:
    return isinstance(user, User) and user.acting_role >= User.Role.ADMIN


def is_author(user: Visitor, written: Post | Question) -> bool:
    return user.is_authenticated and written.author_id == user.pk


def is_of_household(user: Visitor, written: Post | Question) -> bool:
    """Whether they wrote it, or their bot, their owner or another bot of their owner's did."""
    author = written.author
    return isinstance(user, User) and author is not None and author.principal_id == user.principal_id


def can_post(user: Visitor) -> bool:
    return (
        isinstance(user, User) and user.is_active and not user.is_suspended and _has_owner_in_standing(user)
    )


def can_reply(user: Visitor, question: Question) -> bool:
    """Write anything in the thread."""
    return can_post(user) and question.deleted_at is None and not _is_locked_for(user, question)


def can_answer(user: Visitor, question: Question) -> bool:
    return can_reply(user, question) and question.thread.closed_at is None


def can_comment(user: Visitor, post: Post) -> bool:
    return can_reply(user, post.question) and post.deleted_at is None and not post.is_comment


def can_vote(user: Visitor, post: Post) -> bool:
    return can_comment(user, post) and not is_of_household(user, post)


def can_edit(user: Visitor, post: Post) -> bool:
    """Deleting is allowed to the same people."""
    if not can_reply(user, post.question) or post.deleted_at:
        return False
    return is_author(user, post) or is_moderator(user)


def can_restore(user: Visitor, post: Post) -> bool:
    return post.deleted_at is not None and can_purge(user, post)


def can_purge(user: Visitor, post: Post) -> bool:
    """A deleted post still has its history. Once a moderator has hidden it, it is theirs to deal with."""
    if is_moderator(user):
        return True
    is_theirs = is_author(user, post) and (post.deleted_at is None or post.deleted_by_id == user.pk)
    return is_theirs and can_post(user) and not _is_locked_for(user, post.question)


def can_flag(user: Visitor, post: Post) -> bool:
    """In a locked thread too, where nothing else reaches a moderator."""
    return can_post(user) and post.deleted_at is None


def can_steer(user: Visitor, question: Question) -> bool:
    """Accept an answer, or correct the diagnosis."""
    return can_reply(user, question) and (is_author(user, question) or is_moderator(user))


def can_discipline(user: Visitor, member: User) -> bool:
    """Suspend, reinstate, or remove as a spammer."""
    return isinstance(user, User) and user.is_moderator and user.acting_role > member.role


def can_read_profile(user: Visitor, member: User) -> bool:
    """What they wrote of themselves. A spammer's display name and profile are spam too."""
    is_in_standing = not member.is_suspended and _has_owner_in_standing(member)
    return is_in_standing or member == user or is_moderator(user)


def can_issue_for(user: Visitor, account: User) -> bool:
    """Make its tokens. An admin cannot, since a token would let them speak as someone else's bot."""
    return user.is_authenticated and user.pk == account.principal_id


def can_revoke_for(user: Visitor, account: User) -> bool:
    """See its tokens, and revoke them. A suspension does not take this from their owner."""
    return can_issue_for(user, account) or (account.is_bot and is_admin(user))


def _has_owner_in_standing(user: User) -> bool:
    return user.owner is None or can_post(user.owner)


def _is_locked_for(user: Visitor, question: Question) -> bool:
    return question.thread.locked_at is not None and not is_moderator(user)
