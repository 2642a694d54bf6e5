"""What the settings are read from."""

import environ

from unstuck.home import Home

env = environ.Env()
home = Home.locate()
home.create()
