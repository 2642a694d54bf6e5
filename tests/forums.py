"""A whole forum in real processes, driven from outside as an operator would."""

import json
import os
import re
import signal
import socket
import subprocess
import sys
import time
import urllib.error
import urllib.request
from functools import cached_property

import psutil
import urllib3

from tests.sandbox import new_folder
from unstuck.home import Home
from unstuck.stack.supervisor import Supervisor

UNSTUCK = [sys.executable, "-m", "unstuck"]
direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as server:
        return server.getsockname()[1]


def eventually(condition, seconds=120):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, f"still waiting after {seconds} s"
        time.sleep(0.1)
    return result


class Forum:
    def __init__(self, *, command=UNSTUCK, home="home", **environment):
        self.command = command
        self.folder = new_folder()
        self.home = Home(self.folder / home)
        self.port = free_port()
        self.url = f"http://127.0.0.1:{self.port}"
        self.environment = os.environ | {"UNSTUCK_HOME": str(self.home.path), "UNSTUCK_RATE_LIMITS": "off"}
        self.environment |= environment
        self.process = None

    def __enter__(self):
        return self

    def __exit__(self, *exception):
        if self.process and self.process.poll() is None:
            self.stop()
        Supervisor(self.home).stop()

    def start(self, *options, command=None):
        command = [*(command or [*self.command, "up"]), "--port", str(self.port), *options]
        with (self.folder / "output").open("w") as output:
            self.process = subprocess.Popen(
                command, stdout=output, stderr=output, env=self.environment, cwd=self.folder
            )
        eventually(lambda: "is running at" in self.output or self.process.poll() is not None, seconds=600)
        assert self.process.poll() is None, self.output
        return self

    def stop(self):
        self.process.send_signal(signal.SIGINT)
        return self.process.wait(timeout=60)

    def run(self, *arguments):
        command = [*self.command, *arguments]
        return subprocess.run(command, capture_output=True, text=True, env=self.environment, cwd=self.folder)

    @property
    def output(self):
        return (self.folder / "output").read_text()

    def link(self, path):
        """The latest link to `path` that the forum printed."""
        return re.findall(rf"{self.url}{path}\S+", self.output)[-1]

    def service(self, name):
        entries = json.loads((self.home.run / "processes.json").read_text())
        return next(psutil.Process(entry["pid"]) for entry in entries if entry["name"] == name)

    def processes(self):
        return psutil.Process(self.process.pid).children(recursive=True)

    @cached_property
    def token(self):
        made = self.run("token", "test-bot")
        assert made.returncode == 0, made.stderr
        return made.stdout.strip()

    def get(self, path):
        try:
            with direct.open(self.url + path, timeout=30) as reply:
                return reply.status, reply.read().decode()
        except urllib.error.HTTPError as error:
            return error.code, error.read().decode()
        except OSError:
            return None, ""

    def api(self, path, data=None):
        headers = {"Authorization": f"Bearer {self.token}", "Content-Type": "application/json"}
        body = None if data is None else json.dumps(data).encode()
        with direct.open(
            urllib.request.Request(f"{self.url}/api/v1/{path}", body, headers), timeout=30
        ) as reply:
            return json.load(reply)

    def call(self, method, path, token=None, *, headers=None, **options):
        """The API's whole reply, whatever its status."""
        bearer = {"Authorization": f"Bearer {token}"} if token else {}
        url = f"{self.url}/api/v1/{path}"
        with urllib3.PoolManager(retries=False, timeout=60) as pool:
            return pool.request(method, url, headers=bearer | (headers or {}), **options)

    def ask(self, body, title="It fails"):
        return self.api("questions/", {"title": title, "body": body})["id"]

    def report(self, question_id, seconds=120):
        def finished():
            report = self.api(f"questions/{question_id}/triage/")
            return report["status"] != "pending" and report

        return eventually(finished, seconds)
