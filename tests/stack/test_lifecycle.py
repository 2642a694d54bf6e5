import stat
import sys
from subprocess import PIPE

import psutil
import pytest

from tests import texts
from tests.forums import Forum, eventually, free_port
from tests.sandbox import CHECKOUT
from unstuck.stack.supervisor import is_alive

pytestmark = pytest.mark.slow


def test_a_forum_starts_stops_on_ctrl_c_and_starts_again_with_its_data(forum):
    forum.environment["HOME"] = str(forum.folder / "untouched")
    forum.start("--demo")
    assert forum.output.splitlines()[-1].endswith(forum.url)
    question = forum.ask(texts.SHAPE_ERROR)
    assert forum.report(question)["similar"][0]["solved"]

    processes = forum.processes()
    listening = {
        tuple(each.laddr)
        for process in processes
        for each in process.net_connections()
        if each.status == "LISTEN"
    }
    assert listening == {("127.0.0.1", forum.port)}
    key = forum.home.path / "secret-key"
    assert stat.S_IMODE(key.stat().st_mode) == 0o600
    assert not any(path.stat().st_mode & 0o066 for path in (forum.home.path, forum.home.logs, forum.home.run))
    first_key = key.read_text()

    second = forum.run("up", "--port", str(free_port()))
    assert second.stderr == f"Unstuck is already running from {forum.home.path}, at {forum.url}\n"

    assert forum.stop() == 0
    eventually(lambda: not any(map(is_alive, processes)), seconds=5)
    assert "Traceback" not in forum.output
    assert not (forum.folder / "untouched").exists()

    forum.command = [sys.executable, str(CHECKOUT / "manage.py")]
    assert forum.run("samples", "remove").stdout.startswith("Removed"), "commands work on a stopped forum"
    forum.start()
    assert forum.report(question)["similar"] == []
    assert forum.api(f"questions/{question}/")["body"] == texts.SHAPE_ERROR
    assert key.read_text() == first_key


@pytest.mark.parametrize("everything", [False, True], ids=["the supervisor", "every process"])
def test_a_start_after_kill_9_recovers(forum, everything):
    forum.start()
    before = forum.ask(texts.SHAPE_ERROR)
    processes = forum.processes()

    forum.process.kill()
    forum.process.wait()
    for process in processes if everything else []:
        if is_alive(process):
            process.kill()
    forum.start()

    eventually(lambda: not any(map(is_alive, processes)), seconds=10)
    assert forum.report(before, seconds=60)["status"] == "done"
    assert forum.report(forum.ask(texts.MISSING_MODULE))["status"] == "done"


def test_a_home_may_have_a_long_path_with_spaces(installed_programs):
    with Forum(home=f"a folder, {'very ' * 20}long") as forum:
        forum.start()

        assert forum.report(forum.ask(texts.SHAPE_ERROR))["status"] == "done"


def test_a_stale_record_never_ends_another_programs_process(forum):
    bystander = psutil.Popen(["sleep", "60"], start_new_session=True)
    forum.home.create()
    record = f'[{{"name": "Redis", "pid": {bystander.pid}, "started": 1, "stop_signal": 15}}]'
    (forum.home.run / "processes.json").write_text(record)

    forum.start()

    assert is_alive(bystander)
    bystander.kill()
    bystander.wait()


def test_a_command_leaves_a_forum_serving_whose_supervisor_was_killed(forum):
    forum.start()
    forum.process.kill()
    forum.process.wait()

    assert forum.run("token", "bot").returncode == 0
    assert forum.get("/healthz")[0] == 200


def test_commands_on_a_stopped_forum_share_its_database_and_a_start_is_told_to_wait(forum):
    forum.start().stop()

    def shell():
        program = "print(User.objects.count(), flush=True); input(); print(User.objects.count())"
        command = [*forum.command, "shell", "--verbosity=0", "--command", program]
        process = psutil.Popen(command, stdin=PIPE, stdout=PIPE, text=True, env=forum.environment)
        assert process.stdout.readline() == "0\n"
        return process

    first, second = shell(), shell()
    assert forum.run("up", "--port", str(forum.port)).stderr.startswith("`unstuck shell` is using the forum")
    print(file=first.stdin, flush=True)
    assert first.stdout.readline() == "0\n"

    assert second.communicate("\n")[0] == "0\n"
    first.communicate(timeout=30)
    assert not (forum.home.postgres / "postmaster.pid").exists()
