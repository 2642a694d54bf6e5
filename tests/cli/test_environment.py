import os
import sys
import venv
from pathlib import Path

import pytest

import pastes
from unstuck.cli.run.environment import describe_environment
from unstuck.cli.run.interpreter import find_interpreter

TRAP = "open('imported', 'w')"


def program(path, text):
    path.write_text(text)
    path.chmod(0o755)


@pytest.fixture
def env(tmp_path):
    """Another interpreter, with a torch that must never be imported."""
    venv.create(tmp_path / "env", symlinks=True)
    (site,) = tmp_path.glob("env/lib/*/site-packages")
    for name, version in [("torch", "2.3.0"), ("scikit_learn", "1.4.2"), ("left_pad", "1.0")]:
        (site / f"{name}-{version}.dist-info").mkdir()
        (site / f"{name}-{version}.dist-info/METADATA").write_text(f"Name: {name}\nVersion: {version}\n")
    (site / "numpy-1.0.dist-info").mkdir()  # broken
    (site / "torch").mkdir()
    (site / "torch/__init__.py").write_text(TRAP)
    (site / "torch/version.py").write_text(
        "__version__ = '2.3.0+cu121'\ncuda: Optional[str] = '12.1'\nhip = None"
    )
    return tmp_path / "env"


def facts_of(command, error=None):
    return {fact.name: fact.value for fact in pastes.read(describe_environment(command, error)).facts}


def test_versions_are_those_of_that_interpreter_and_none_of_the_users_code_runs(env, monkeypatch):
    for name in ("train", "json", "platform"):
        Path(f"{name}.py").write_text(TRAP)
    program(
        env / "bin/nvidia-smi",
        "#!/bin/sh\nfor i in 1 2; do echo 'NVIDIA A100-SXM4-80GB, 81920 MiB, 535.104.05'; done",
    )
    monkeypatch.setenv("PATH", f"{env}/bin:{os.environ['PATH']}")

    facts = facts_of(["env", "PYTHONPATH=.", "python", "train.py"])

    assert "A100" in facts.pop("gpu")
    assert facts.pop("os") in ("linux", "macos")
    assert facts == {
        "python": sys.version.split()[0],
        "torch": "2.3.0+cu121",
        "cuda": "12.1",
        "driver": "535.104.05",
        "scikit-learn": "1.4.2",
    }
    assert not Path("imported").exists()


@pytest.mark.parametrize(
    ("command", "script"),
    [
        ("ENV/bin/python -m train", ""),
        ("env -u X A=1 PATH=ENV/bin python3 train.py", ""),
        ("env -C ENV bin/python train.py", ""),
        ("nice -n 5 timeout 60 ENV/bin/python train.py", ""),
        ("./torchrun train.py", "#!ENV/bin/python\n"),
        ("env PATH=ENV/bin ./torchrun", "#!/usr/bin/env python3\n"),
        ("./torchrun", "#!/usr/bin/env -S ENV/bin/python -u\n"),
        ("./torchrun", "#!/bin/sh\n'''exec' \"ENV/bin/python\" \"$0\" \"$@\"\n' '''\n"),
    ],
)
def test_the_interpreter_is_found_behind_launchers_and_scripts(env, command, script):
    program(Path("torchrun"), script.replace("ENV", str(env)))

    assert Path(find_interpreter(command.replace("ENV", str(env)).split()).path).parent == env / "bin"


@pytest.mark.parametrize("script", ["#!/bin/sh\npython train.py", "#!./script", "#!'", "\0\0"])
def test_no_interpreter_is_guessed(script):
    program(Path("script"), script)

    assert find_interpreter(["./script"]) is None


def test_only_pythons_own_options_that_move_its_path_are_kept():
    assert find_interpreter([sys.executable, "-uI", "-W", "ignore", "-s", "-m", "x", "-S"]).flags == [
        "-I",
        "-s",
    ]


def test_behind_a_shell_script_the_traceback_shows_the_packages(env):
    (site,) = env.glob("lib/*/site-packages")
    error = pastes.Error("KeyError", "1", (pastes.Frame(f"{site}/left_pad/a.py", package="left_pad"),))

    assert describe_environment(["sh", "train.sh"], error).count("==") == 3
    assert describe_environment(["ssh", "node", "train.sh"], error) == ""


def test_programs_that_hang_are_given_up_on(tmp_path, monkeypatch):
    for name in ("python", "nvidia-smi"):
        program(tmp_path / name, "#!/bin/sh\nexec sleep 60")
    monkeypatch.setenv("PATH", f"{tmp_path}:{os.environ['PATH']}")
    monkeypatch.setattr("unstuck.cli.run.environment.PATIENCE", 0.1)

    assert facts_of(["python", "train.py"]).keys() == {"os"}
