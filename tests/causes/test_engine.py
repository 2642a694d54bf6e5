import json
import subprocess
import sys
from dataclasses import replace

from tests.causes.conftest import cause_file
from tests.effort import within
from triage.causes import load_catalogue
from triage.engine import diagnose, explain, version

POST = """\
I use torch==2.3.0 with Python 3.11.9.

Traceback (most recent call last):
  File "/app/train.py", line 41, in forward
    x = self.fc(x)
RuntimeError: mat1 and mat2 shapes cannot be multiplied (32x512 and 256x10)
"""


def test_the_report_is_plain_json_in_the_documented_shape():
    report = diagnose(POST).as_report()

    assert json.loads(json.dumps(report)) == report
    assert report["errors"] == [report["error"]]
    assert report["error"] == {
        "type": "RuntimeError",
        "message": "mat1 and mat2 shapes cannot be multiplied (32x512 and 256x10)",
        "frames": [
            {
                "file": "/app/train.py",
                "line": 41,
                "function": "forward",
                "code": "x = self.fc(x)",
                "package": None,
            }
        ],
        "native_frames": [],
        "caused_by": None,
        "link": None,
        "wrappers": [],
        "repeats": 1,
    }
    assert report["environment"]["python"] == ["3.11.9"]
    assert report["environment"]["packages"] == {"torch": ["2.3.0"]}
    assert set(report["facts"][0]) == {"name", "value", "evidence"}
    (cause,) = report["causes"]
    assert list(cause) == [
        "id",
        "family",
        "confidence",
        "title",
        "explanation",
        "fix",
        "evidence",
        "docs",
        "reproduced_on",
    ]
    assert (cause["id"], cause["family"], cause["confidence"]) == ("torch-linear-input-size", "shape", "high")


def test_a_post_with_no_error_has_no_causes_but_every_key():
    report = diagnose("Which optimizer do you prefer?").as_report()

    assert (report["error"], report["fingerprint"], report["causes"]) == (None, None, [])
    assert list(report["environment"]) == [
        "python",
        "os",
        "cuda",
        "cudnn",
        "rocm",
        "driver",
        "gpu",
        "packages",
    ]


def test_an_error_that_the_catalogue_does_not_know_gets_no_guess():
    assert diagnose("RuntimeError: the flux capacitor is empty").causes == ()


def test_an_error_in_the_title_alone_is_explained():
    diagnosis = diagnose("What now?", title="IndexError: Target 4 is out of bounds.")

    assert diagnosis.causes[0].id == "class-label-out-of-range"


def test_text_that_is_not_valid_unicode_is_explained():
    reading = diagnose("RuntimeError: CUDA error: device-side assert triggered").reading

    assert explain(replace(reading, text="\ud800\x00")).causes[0].id == "cuda-device-side-assert"


def test_half_a_million_characters_are_matched_quickly():
    reading = diagnose("RuntimeError: The size of tensor a (9) must match the size of tensor b (8)").reading
    filler = "max_len_" * 62_500
    error = replace(reading.error, message=reading.error.message + filler)
    long = replace(reading, text=filler, code=filler, error=error, errors=(error,))

    assert explain(long).causes[0].id == "torch-broadcast-size"
    assert within(0.5, explain, long)


def test_the_version_follows_the_catalogue(catalogue_of):
    before = catalogue_of({"usage/one": cause_file()}).digest
    load_catalogue.cache_clear()

    assert catalogue_of({"usage/one": cause_file(fix="Mend it well.")}).digest != before
    assert version().endswith(load_catalogue().digest)
    assert len(version()) < 40


def test_the_engine_loads_without_django():
    program = "import sys, triage.engine; sys.exit('django' in sys.modules)"

    assert subprocess.run([sys.executable, "-c", program], check=False).returncode == 0
