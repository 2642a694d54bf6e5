"""`python -m bench.data STEP`, against the forum that the environment names. A step can be repeated."""

import argparse
import os
from contextlib import nullcontext
from importlib import import_module

import django

from unstuck.home import Home
from unstuck.stack.borrowing import borrow_database

STEPS = {
    "settle": "settling",
    "recount": "settling",
    "furnish": "furnishing",
    "clone": "cloning",
    "admit": "furnishing",
}

if __name__ == "__main__":
    parser = argparse.ArgumentParser(prog="python -m bench.data")
    parser.add_argument("step", choices=STEPS)
    step = parser.parse_args().step
    os.environ["DJANGO_SETTINGS_MODULE"] = "unstuck.settings"
    django.setup()
    with nullcontext() if os.environ.get("DATABASE_URL") else borrow_database(Home.locate(), "bench"):
        getattr(import_module(f"bench.data.{STEPS[step]}"), step)()
