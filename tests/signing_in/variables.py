import os
import runpy
from unittest.mock import patch

from unstuck.settings import accounts


def settings_with(**variables):
    """The settings for accounts that a forum started with these `UNSTUCK_` variables would have."""
    with patch.dict(os.environ, {f"UNSTUCK_{name}": value for name, value in variables.items()}):
        names = runpy.run_path(accounts.__file__)
    settings = {name: value for name, value in names.items() if name.isupper() and not name.startswith("_")}
    del settings["RATE_LIMITS"]
    return settings | {"ACCOUNT_RATE_LIMITS": False}
