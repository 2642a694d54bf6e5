from typing import Any

from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from forum import limits
from forum.access import access_member
from forum.actions.accounts import change_role
from forum.actions.spam import preview_spam, remove_spam, restore_spam
from forum.actions.suspending import reinstate_member, suspend_member
from forum.members import Group, find_members
from forum.models import User
from forum.models.users import FOR_GOOD
from forum.permissions import can_read_profile, is_moderator
from forum.profiles import reputations
from unstuck.api.base import ROLES, ActionInput, AdminView, ModeratorView, Routes, actor_of, validated
from unstuck.api.fields import IsBot, Link, Text
from unstuck.api.paging import Page, PageQuery, newest_first, page_reply, paged


class SuspensionOutput(serializers.Serializer[Any]):
    until = serializers.DateTimeField(allow_null=True, help_text="Null means for good.")
    reason = serializers.CharField()


class MemberOutput(serializers.Serializer[Any]):
    username = serializers.CharField(source="member.username")
    display_name = serializers.CharField()
    url = Link(source="member")
    is_bot = IsBot(source="member")
    kind = serializers.ChoiceField(User.Kind.choices, source="member.kind")
    owner = serializers.CharField(
        source="member.owner.username", allow_null=True, help_text="A bot's, unless the operator runs it."
    )
    role = serializers.ChoiceField(list(ROLES))
    joined_at = serializers.DateTimeField(source="member.date_joined")
    reputation = serializers.IntegerField()
    suspension = SuspensionOutput(allow_null=True, help_text="Shown to the member and to moderators.")


class MemberQuery(PageQuery):
    q = Text(default="", allow_blank=True, help_text="Part of a name.")
    group = serializers.ChoiceField([group.value for group in Group], default=Group.EVERYONE.value)


class SuspensionInput(ActionInput):
    days = serializers.IntegerField(
        min_value=1, max_value=limits.SUSPENSION_DAYS, allow_null=True, help_text="Null means for good."
    )


class RoleInput(ActionInput):
    role = serializers.ChoiceField(list(ROLES))


class SpamPreviewOutput(serializers.Serializer[Any]):
    posts = serializers.IntegerField(source="posts.count")
    votes = serializers.IntegerField(source="votes.count")
    flags_upheld = serializers.IntegerField(source="flags_on.count")
    flags_dismissed = serializers.IntegerField(source="flags_by.count")
    replies_by_others = serializers.IntegerField(source="bystanders.count")


class Members(ModeratorView):
    @extend_schema(summary="Find members", parameters=[MemberQuery], responses=paged(MemberOutput))
    def get(self, request: Request) -> Response:
        query = validated(MemberQuery(data=request.query_params))
        found = find_members(request.user, words=query["q"], group=query["group"])
        members = newest_first(found.select_related("owner"), query)
        return page_reply(request, MemberOutput, Page(_described(request, members.results), members.cursor))


class Member(APIView):
    @extend_schema(summary="Read a member's role and reputation", responses=MemberOutput)
    def get(self, request: Request, username: str) -> Response:
        return _member(request, username)


class Suspend(ModeratorView):
    @extend_schema(summary="Suspend a member", request=SuspensionInput, responses=MemberOutput)
    def post(self, request: Request, username: str) -> Response:
        member = access_member(request.user, username)
        suspend_member(
            actor=actor_of(request), member=member, **validated(SuspensionInput(data=request.data))
        )
        return _member(request, username)


class Reinstate(ModeratorView):
    @extend_schema(summary="End a member's suspension", request=ActionInput, responses=MemberOutput)
    def post(self, request: Request, username: str) -> Response:
        member = access_member(request.user, username)
        reinstate_member(actor=actor_of(request), member=member, **validated(ActionInput(data=request.data)))
        return _member(request, username)


class Role(AdminView):
    @extend_schema(summary="Grant a role, as an admin", request=RoleInput, responses=MemberOutput)
    def post(self, request: Request, username: str) -> Response:
        member = access_member(request.user, username)
        given = validated(RoleInput(data=request.data))
        change_role(actor=actor_of(request), member=member, role=ROLES[given["role"]], reason=given["reason"])
        return _member(request, username)


class SpamPreview(ModeratorView):
    @extend_schema(summary="See what removing a spammer would do", responses=SpamPreviewOutput)
    def get(self, request: Request, username: str) -> Response:
        member = access_member(request.user, username)
        return Response(SpamPreviewOutput(preview_spam(actor=actor_of(request), member=member)).data)


class Spam(ModeratorView):
    @extend_schema(summary="Remove a spammer's posts and votes", request=ActionInput, responses=MemberOutput)
    def post(self, request: Request, username: str) -> Response:
        member = access_member(request.user, username)
        remove_spam(actor=actor_of(request), member=member, **validated(ActionInput(data=request.data)))
        return _member(request, username)


class SpamUndo(ModeratorView):
    @extend_schema(summary="Undo the removal of a spammer", request=ActionInput, responses=MemberOutput)
    def post(self, request: Request, username: str) -> Response:
        member = access_member(request.user, username)
        restore_spam(actor=actor_of(request), member=member, **validated(ActionInput(data=request.data)))
        return _member(request, username)


def _member(request: Request, username: str) -> Response:
    [member] = _described(request, [access_member(request.user, username)])
    return Response(MemberOutput(member, context={"request": request}).data)


def _described(request: Request, members: list[User]) -> list[dict[str, Any]]:
    points = reputations(members)
    return [
        {
            "member": member,
            "display_name": member.display_name if can_read_profile(request.user, member) else "",
            "role": User.Role(member.role).name.lower(),
            "reputation": points[member.pk],
            "suspension": _suspension(request, member),
        }
        for member in members
    ]


def _suspension(request: Request, member: User) -> dict[str, Any] | None:
    if not (member.is_suspended and (member == request.user or is_moderator(request.user))):
        return None
    until = None if member.suspended_until == FOR_GOOD else member.suspended_until
    return {"until": until, "reason": member.suspension_reason}


routes: Routes = {
    "members/": Members,
    "members/<str:username>/": Member,
    "members/<str:username>/suspend/": Suspend,
    "members/<str:username>/reinstate/": Reinstate,
    "members/<str:username>/role/": Role,
    "members/<str:username>/spam/": Spam,
    "members/<str:username>/spam/preview/": SpamPreview,
    "members/<str:username>/spam/undo/": SpamUndo,
}
