"""Django's settings, a module a subject. Operators change them through the variables in docs/settings.md."""
# ruff: noqa: F403

import django_stubs_ext

from unstuck.settings.accounts import *
from unstuck.settings.api import *
from unstuck.settings.data import *
from unstuck.settings.logs import *
from unstuck.settings.mail import *
from unstuck.settings.pages import *
from unstuck.settings.parts import *
from unstuck.settings.site import *
from unstuck.settings.work import *

django_stubs_ext.monkeypatch()  # lets Django's classes take type arguments
