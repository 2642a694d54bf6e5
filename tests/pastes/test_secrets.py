"""Every key here is made up, and put together at run time so that secret scanners pass over the file."""

import random
import string

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pastes.secrets import make_storable, redact
from tests.effort import within


def noise(length, alphabet=string.ascii_letters + string.digits):
    return "".join(random.Random(length).choices(alphabet, k=length))


HEX = noise(40, "0123456789abcdef")
HUGGING_FACE = "hf" + "_" + noise(34, string.ascii_letters)
AWS_ID = "AK" + "IA" + noise(16, string.ascii_uppercase + "234567")
AWS_SECRET = noise(19) + "/+" + noise(19)
KEYS = [
    ("Hugging Face token", HUGGING_FACE),
    ("Hugging Face token", "api" + "_org_" + noise(34, string.ascii_letters)),
    ("Weights & Biases key", "wandb" + "_v1_" + noise(27) + "_" + noise(49)),
    ("Weights & Biases key", "local" + "-" + HEX),
    ("OpenAI key", "sk" + "-" + noise(48)),
    ("OpenAI key", "sk" + "-proj-" + noise(60) + "_-" + noise(90)),
    ("OpenAI key", "sk" + "-my-bot-" + noise(20) + "T3Blbk" + "FJ" + noise(20)),
    ("Anthropic key", "sk" + "-ant-api03-" + noise(50) + "-_" + noise(41) + "AA"),
    ("GitHub token", "gh" + "p_" + noise(36)),
    ("GitHub token", "github" + "_pat_" + noise(22) + "_" + noise(59)),
    ("AWS access key ID", AWS_ID),
    ("Unstuck API token", "unstuck" + "_" + HEX[:8] + "_" + noise(40)),
]
BEGIN, END = (f"-----{word} RSA PRIVATE" + " KEY-----" for word in ("BEGIN", "END"))
PEM_LINES = [noise(64), noise(65)[:64], noise(66)[:64], "Qk9v1w=="]


@pytest.mark.parametrize(("name", "key"), KEYS, ids=[name for name, _ in KEYS])
@pytest.mark.parametrize(
    "setting",
    ["{}", "login(token='{}')\r\n", "KEY={} next", "\x1b[32m{}\x1b[0m", r"a\n{}\n", "?k%3D{}&x", "密钥{}。"],
)
def test_a_key_is_replaced_and_nothing_else_changes(name, key, setting):
    redacted = redact(setting.format(key))
    assert redacted.text == setting.format(f"[redacted {name}]")
    assert [kind.name for kind in redacted.kinds] == [name]


@pytest.mark.parametrize(("name", "key"), KEYS, ids=[name for name, _ in KEYS])
def test_markdown_escapes_and_colours_inside_a_key_do_not_hide_it(name, key):
    escaped = key.replace("_", r"\_")
    coloured = f"{key[:3]}\x1b[m\x1b[K{key[3:]}"
    assert redact(rf"my\_key {escaped} {coloured}").text == rf"my\_key [redacted {name}] [redacted {name}]"


@pytest.mark.parametrize(
    ("name", "setting", "key"),
    [
        ("Weights & Biases key", "export WANDB_API_KEY={}", HEX),
        ("Weights & Biases key", 'os.environ["WANDB_API_KEY"] = "{}"', HEX),
        ("Weights & Biases key", "wandb.login(key='{}')", HEX),
        ("Weights & Biases key", "!wandb login --relogin {}", HEX),
        ("Weights & Biases key", "machine api.wandb.ai\n  login user\n  password {}", HEX),
        ("GitHub token", "GITHUB_TOKEN: {}", HEX),
        ("AWS secret key", "aws_secret_access_key = {}", AWS_SECRET),
        ("AWS secret key", '"SecretAccessKey": "{}",', AWS_SECRET),
        ("AWS session token", "AWS_SESSION_TOKEN={}\n", noise(300) + "=="),
        ("password", "postgres://ada:{}@db:5432/runs", "hunter2"),
        ("password", "https://ada@example.org:{}@proxy/", "p@ss:w0rd!"),
        ("password", "https://ada:{}@host/", "pass@1234"),
        ("password", "redis://:{}@cache", "12345678"),
        ("Hugging Face token", "https://ada:{}@huggingface.co/x", HUGGING_FACE),
    ],
)
def test_a_secret_is_known_by_what_stands_around_it(name, setting, key):
    assert redact(setting.format(key)).text == setting.format(f"[redacted {name}]")


def test_an_aws_secret_needs_no_label_next_to_its_id():
    assert redact(f"{AWS_ID},{AWS_SECRET}").text == "[redacted AWS access key ID],[redacted AWS secret key]"


@pytest.mark.parametrize(
    "key",
    [
        "\n".join([BEGIN, *PEM_LINES, END]),
        " ".join([BEGIN, *PEM_LINES, END]),
        r"\n".join([BEGIN, *PEM_LINES, END]),
        "\n[rank0] 12:00:01 ".join([BEGIN, *PEM_LINES, END]),
        "\n".join([BEGIN, *PEM_LINES, END]).replace("-----", "—–"),
        "\n".join([BEGIN, "Proc-Type: 4,ENCRYPTED", "DEK-Info: AES-128-CBC,0A1B", "", *PEM_LINES]),
        "\n> ".join([BEGIN, *PEM_LINES[:2]]),
        r"\n".join([BEGIN, *PEM_LINES]),
        "\n".join([*PEM_LINES, END]),
    ],
    ids=["whole", "flat", "escaped", "logged", "dashes", "encrypted", "quoted", "no end", "no head"],
)
def test_a_private_key_goes_whole_however_it_was_damaged(key):
    assert redact(f"My key:\n{key}\nThanks for any help").text == (
        "My key:\n[redacted private key]\nThanks for any help"
    )


@pytest.mark.parametrize(
    "text",
    [
        f"commit {HEX}, sha256:{noise(64, '0123456789abcdef')}",
        f"wandb: run synced at commit {HEX}",
        "123e4567-e89b-12d3-a456-426614174000",
        "hf_hub_download, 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, hf_" + HEX[:32],
        "hf" + "_" + "x" * 34,
        "sk" + "-proj-YOUR_API_KEY_GOES_HERE_AND_NOWHERE_ELSE_AT_ALL",
        "task-" + noise(48),
        f"iVBORw0KGgo{AWS_ID}gAB",
        "https://user:password@host https://user:${TOKEN}@host https://u:****@host https://u:{pw}@host",
        "http://localhost:8000?mail=ada@example.org git@github.com:ada/x.git",
        "docker://python:3.11@sha256:" + HEX,
        f"The file starts with {BEGIN} and ends with {END}.",
    ],
)
def test_hashes_names_and_placeholders_are_left_alone(text):
    redacted = redact(text)
    assert redacted.text == text
    assert redacted.kinds == ()


def test_each_kind_is_reported_once_with_where_to_revoke_it():
    aws, hugging_face = redact(f"{AWS_ID} {HUGGING_FACE} {AWS_ID}").kinds
    assert "IAM" in aws.advice
    assert "huggingface.co/settings/tokens" in hugging_face.advice


def test_nuls_and_lone_surrogates_become_replacement_characters():
    assert make_storable("a\0b\ud800c😀") == redact("a\0b\ud800c😀").text == "a\ufffdb\ufffdc😀"


FRAGMENTS = [
    *(key for _, key in KEYS),
    *(HEX, AWS_SECRET, BEGIN, END, *PEM_LINES),
    *("wandb login ", "secret=", "://", "ada:", "@", "host", " ", "\n", "\\", "_", "[", "\x1b[0m", "\0", "İ"),
]


@settings(derandomize=True, max_examples=500, deadline=None)
@given(st.lists(st.sampled_from(FRAGMENTS) | st.text(max_size=3), max_size=10).map("".join))
def test_redacting_twice_changes_nothing_more(text):
    once = redact(text).text
    assert redact(once).text == once


@pytest.mark.parametrize(
    "unit",
    ["sk-", "://a:", "://a:b@c", "\\_", "\x1b[", "secret=", "AK" + "IA", BEGIN, END, HUGGING_FACE + " "],
)
def test_the_longest_hostile_text_is_redacted_quickly(unit):
    text = unit * (500_000 // len(unit))
    assert within(1, redact, text)
