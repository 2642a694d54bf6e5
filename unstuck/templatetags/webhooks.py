from django import template

from forum import permissions

register = template.Library()
register.filter("is_admin", permissions.is_admin)
