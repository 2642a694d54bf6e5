from django import template

from forum.models import Visitor
from forum.permissions import is_admin
from triage.similar.download import model_notice

register = template.Library()


@register.inclusion_tag("similar/model_notice.html")
def tell_admin_of_missing_model(user: Visitor) -> dict[str, str | None]:
    return {"notice": model_notice() if is_admin(user) else None}
