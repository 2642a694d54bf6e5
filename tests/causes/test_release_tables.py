"""The tables of releases: what they hold, and how a malformed one is refused."""

import shutil
import subprocess
import sys

import pytest

from triage.causes import CatalogueError
from triage.causes.releases import digest, load_tables
from triage.causes.releases.loader import FOLDER
from triage.causes.versions import VersionRange, cuda_of_build, release_of

SOURCE = 'source = "https://example.org/notes"\n'
REMOVED = f"[[removed]]\n{SOURCE}"
FIT = f'[[fit]]\npackage = "a"\npartner = "b"\n{SOURCE}'


@pytest.fixture
def folder(tmp_path):
    return shutil.copytree(FOLDER, tmp_path / "releases")


def test_the_tables_cover_the_main_libraries():
    changes = load_tables().changes

    assert len(changes) >= 120
    assert {change.package for change in changes} >= {
        "tensorflow",
        "keras",
        "torch",
        "numpy",
        "jax",
        "python",
    }


def test_a_newer_toolkit_needs_a_newer_driver():
    toolkits = sorted(load_tables().toolkits, key=lambda each: release_of(each.cuda))
    drivers = [int(each.driver) for each in toolkits]

    assert drivers == sorted(set(drivers))
    assert all(int(each.oldest_driver) <= int(each.driver) for each in toolkits)


def test_no_release_falls_in_two_ranges_of_a_fit():
    versions = [f"{major}.{minor}.0" for major in range(4) for minor in range(70)]

    for fit in load_tables().fits:
        assert max(sum(version in own for own, _ in fit.releases) for version in versions) == 1, fit.package


@pytest.mark.parametrize(
    ("file", "text", "complaint"),
    [
        ("changes/a.toml", '[[removed]]\nnames = {"a.b" = "c"}', "removed[1].source: is missing"),
        ("changes/a.toml", REMOVED, "removed[1].names: is missing"),
        ("changes/a.toml", REMOVED + 'release = "two"', "removed[1].release: must be a number"),
        ("changes/a.toml", REMOVED + 'names = {"a b" = "c"}', "removed[1].names.a b: must look like"),
        ("changes/a.toml", REMOVED + 'names = {"a.b" = "`c`"}', "removed[1].names.a.b: must be one line"),
        ("changes/z.toml", REMOVED + 'names = {"numpy.int" = "c"}', "removed[1].names.numpy.int: is listed"),
        ("changes/a.toml", "[[renamed]]", "renamed: is not part of the format"),
        ("changes/a.toml", "[[removed", "Expected"),
        ("fits.toml", FIT + 'releases = {"2.x" = "<3"}', "fit[1].releases.2.x: '2.x' is not a range"),
        ("fits.toml", FIT + 'change = "c"', "fit[1].change: must be a or b"),
        ("gpus.toml", '[[architecture]]\nname = "A"\ncapability = "1"\ncards = "["', "architecture[1].cards"),
        (
            "drivers.toml",
            '[[toolkit]]\ncuda = "9"\ndriver = "1"\nsource = "notes"',
            "toolkit[1].source: must",
        ),
    ],
)
def test_a_malformed_table_is_refused_with_its_file_and_field(folder, file, text, complaint):
    (folder / file).write_text(text)

    with pytest.raises(CatalogueError) as refusal:
        load_tables(folder)

    assert str(refusal.value).startswith(f"{file}: {complaint}")


def test_the_digest_follows_the_tables(folder):
    (folder / "drivers.toml").write_text("")

    assert digest(folder) != digest()


def test_loading_the_catalogue_reads_no_table():
    program = (
        "from triage.causes import load_catalogue, releases; load_catalogue();"
        "print(releases.load_tables.cache_info().misses)"
    )

    assert subprocess.check_output([sys.executable, "-c", program], text=True) == "0\n"


@pytest.mark.parametrize(
    ("allowed", "version", "is_out"),
    [
        ("==2.3", "2.3.1+cu121", False),
        ("==2.3", "2.4.0+cpu", True),
        (">=2.6", "2", False),
        (">=2.6", "1.x", True),
        ("<2", "", False),
    ],
)
def test_only_a_version_that_is_surely_outside_is_ruled_out(allowed, version, is_out):
    assert VersionRange.parse(allowed).rules_out(version) is is_out


@pytest.mark.parametrize(
    ("allowed", "for_pip"), [("==2.2", "==2.2.*"), (">=3.7, <=3.10", ">=3.7,<3.11"), (">1.9", ">=1.10")]
)
def test_a_range_means_the_same_to_pip(allowed, for_pip):
    assert VersionRange.parse(allowed).specifier == for_pip


@pytest.mark.parametrize(("version", "cuda"), [("2.3.0+cu121", "12.1"), ("1.4+cu92", "9.2"), ("2.3+cpu", "")])
def test_a_builds_tag_gives_its_cuda(version, cuda):
    assert cuda_of_build(version) == cuda
