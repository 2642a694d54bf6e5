from django.utils.deprecation import MiddlewareMixin


class Gate(MiddlewareMixin):
    pass
