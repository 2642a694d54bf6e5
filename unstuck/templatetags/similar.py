from django import template

from forum.models import User, Visitor
from triage.similar.download import model_notice

register = template.Library()


@register.inclusion_tag("similar/model_notice.html")
def tell_admin_of_missing_model(user: Visitor) -> dict[str, str | None]:
    is_admin = isinstance(user, User) and user.role == User.Role.ADMIN
    return {"notice": model_notice() if is_admin else None}
