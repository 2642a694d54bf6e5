import shlex

import pytest

import pastes
from tests import texts
from unstuck.cli.privacy import Scrubber


@pytest.mark.parametrize(
    "name",
    ["MY_TOKEN", "PGPASSWORD", "DB_PASS", "SECRET_KEY_BASE", "COMET_API_KEY", "KAGGLE_KEY", "SENTRY_DSN"],
)
def test_a_secret_variables_value_goes_wherever_it_is_printed(name, monkeypatch):
    monkeypatch.setenv(name, "Zq7/p+x9Lw")

    assert (
        Scrubber().scrub("bad Zq7/p+x9Lw, Zq7%2Fp%2Bx9Lw, Zq7/\x1b[1mp+x9Lw")
        == "bad [redacted], [redacted], [redacted]"
    )


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("TOKENIZERS_PARALLELISM", "false"),
        ("MAX_TOKENS", "131072"),
        ("PWD", "/srv/gone"),
        ("HF_TOKEN_PATH", "/srv/token"),
        ("SORT_KEY", "val_loss"),
        ("GIT_AUTHOR_NAME", "Ada Byron"),
    ],
)
def test_an_ordinary_variables_value_stays(name, value, monkeypatch):
    monkeypatch.setenv(name, value)

    assert Scrubber().scrub(f"got {value}") == f"got {value}"


@pytest.mark.parametrize(
    "command",
    [
        "t --token pw1",
        "t --api-key=pw1",
        "t db.password=pw1",
        "env HF_TOKEN=pw1 t",
        "t --password 'pw1 and more'",
        "sh -c 't --hub_token pw1 -v'",
        "t --db postgres://me:pw1@host/db",
        "t --password -pw1",
        't --config \'{"apiKey": "pw1"}\'',
    ],
)
def test_a_secret_argument_goes_however_short(command):
    words = shlex.split(command)

    shown = Scrubber(words).command_line(words)

    assert "pw1" not in shown
    assert "[redacted" in shown


def test_ordinary_arguments_stay():
    words = shlex.split("t --max-tokens 131072 --eos-token '</s>' --label-key labels --tokenizer bert-base")

    assert Scrubber(words).command_line(words) == shlex.join(words)


@pytest.mark.parametrize(
    "text",
    [
        "Namespace(api_key='Zq7px9Lw', lr=1)",
        '{"password": "Zq7px9Lw"}',
        "export MY_SECRET=Zq7px9Lw",
        "for url: https://h/a?x=1&sig=Zq7px9Lw",
        "{'Authorization': 'Bearer Zq7px9Lw'}",
        "db:\n  password: Zq7px9Lw",
        "os.environ['MY_TOKEN'] = 'Zq7px9Lw'",
        "INFO connecting user=ada password=Zq7px9Lw port=5432",
        "Server=db;Password=Zq7px9Lw;Database=runs",
        "INFO using token: Zq7px9Lw for the hub",
        "Config(lr=0.1, api_key=Zq7px9Lw)",
        "  AWS_SECRET_ACCESS_KEY = Zq7px9Lw",
        "curl -H 'X-Api-Key: Zq7px9Lw' localhost",
    ],
)
def test_a_labelled_secret_goes_and_a_second_pass_changes_nothing(text):
    once = Scrubber().scrub(f"{text}\nrefused Zq7px9Lw")

    assert "Zq7" not in once
    assert Scrubber().scrub(once) == once


@pytest.mark.parametrize(
    "text",
    [
        "KeyError: 'LlamaForCausalLM'",
        "pad_token_id: 128009",
        "    load(name, token=args.token)",
        "    token=token",
        "    load(name, token=gpt2_token)",
        "    token = word2vec_tokens[0]",
        "OSError: log in, or pass token=<your_token>",
        "INFO seconds to first token=0.234567",
        "Unexpected key: conv2d_10 in the file",
        "SyntaxError: unexpected token: 'x'",
        "Missing key: 'model.layers.0.weight'",
        "key='encoder.0.weight'",
        "https://example.org/home/page",
        "/data/root/x",
    ],
)
def test_errors_and_code_that_only_speak_of_secrets_stay(text):
    assert Scrubber().scrub(text) == text


@pytest.mark.parametrize(
    ("text", "shown"),
    [
        ("INFO user=ada password=swordfish port=1", "INFO user=ada password=[redacted] port=1"),
        ("> Cookie: session=Zq7px9Lw; theme=dark", "> Cookie: [redacted]"),
    ],
)
def test_a_logged_password_goes_though_it_is_a_plain_word_and_so_do_cookies(text, shown):
    assert Scrubber().scrub(text) == shown


@pytest.mark.parametrize(
    ("path", "shown"),
    [
        ('"/home/ada/a.py"', '"/home/USER/a.py"'),
        ("/mnt/nfs/home2/ada.b/a", "/mnt/nfs/home2/USER/a"),
        ("a:/Users/ada:-I/home/bob.", "a:/Users/USER:-I/home/USER."),
        ("file:///home/ada/a", "file:///home/USER/a"),
        (r"C:\Users\Ada Byron\a.py", r"C:\Users\USER\a.py"),
        ("/scratch/ada/a /scratch/adam", "/home/USER/a /scratch/adam"),
    ],
)
def test_home_folders_lose_their_names(path, shown, monkeypatch):
    monkeypatch.setenv("HOME", "/scratch/ada")

    assert Scrubber().scrub(path) == shown


def test_an_error_keeps_its_fingerprint():
    text = texts.shape_error(folder="/home/ada") + " in /home/ada/model.py"

    assert pastes.read(Scrubber().scrub(text)).fingerprint == pastes.read(text).fingerprint
