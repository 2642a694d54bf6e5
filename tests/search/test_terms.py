import pytest

from triage.similar.facets import facets_of
from triage.similar.joints import joints_in
from triage.similar.profile import Profile
from triage.similar.terms import names_in, terms_in
from triage.similar.versions import differences, span_of


@pytest.mark.parametrize(
    ("text", "terms"),
    [
        ("torch.cuda.OutOfMemoryError", "torch.cuda.outofmemoryerror torch cuda outofmemoryerror out memori"),
        ("CUDA_VISIBLE_DEVICES", "cuda_visible_devices cuda visibl devic"),
        ("<module> in __call__", "modul __call__ call"),
        ("gfx1151 on v6.2.4", "gfx1151 gfx 1151 6.2.4 6.2"),
        ("g++ for C# and i++;", "g++ c# i++"),
        ("32 x 5700", "5700"),
        ("hangs, hanging", "hang hang"),
        ("显存不足", "显存 存不 不足"),
        ("x" * 500, ""),
    ],
)
def test_identifiers_count_whole_and_in_parts(text, terms):
    assert terms_in(text) == terms.split()


@pytest.mark.parametrize(
    ("typed", "text"),
    [
        ("cuda.amp", "torch.cuda.amp.autocast"),
        ("2.1", "torch 2.1.0"),
        ("显存", "我的显存不足"),
        ("Hung", "hung"),
    ],
)
def test_a_text_has_the_names_of_what_it_holds(typed, text):
    assert names_in(typed)
    assert set(names_in(typed)) <= set(terms_in(text))


def test_releases_rank_by_number_and_not_by_spelling():
    ranks = [span_of(version).start for version in ("1.9.1", "1.13.0+cu117", "2.0")]

    assert ranks == sorted(set(ranks))


def test_only_a_version_that_is_a_number_is_a_facet():
    profile = Profile(error_type="KeyError", versions={"torch": ["2.0"], "os": ["linux"]})

    assert facets_of(profile) == {("type:keyerror", 0), ("version:torch", span_of("2.0").start)}


@pytest.mark.parametrize(
    ("phrase", "text"),
    [
        ("lazy linear layer", "Use a **LAZY**\n`linear` layers."),
        ("no gpu", "It says: no GPU."),
        ("loader hangs", "My DataLoader hangs"),
        ("nn.Linear(3, 4)", "fc = torch.nn.Linear(3, 4)"),
        ("显存 不足 on gpu", "我的显存 不足 on GPU"),
    ],
)
def test_a_text_has_the_joints_of_a_phrase_in_it(phrase, text):
    assert joints_in([phrase])
    assert set(joints_in([phrase])) <= set(joints_in([text]))


def test_words_in_another_order_or_in_two_posts_have_no_joint():
    assert set(joints_in(["lazy linear"])).isdisjoint(joints_in(["linear lazy", "so lazy", "linear then"]))


def test_versions_differ_only_where_both_are_known_and_none_agrees():
    mine = {
        "python": ["3.10"],
        "torch": ["2.1.0", "2.2.0"],
        "cuda": ["12.1"],
        "os": ["linux"],
        "jax": ["0.4"],
    }
    theirs = {"python": ["3.10.12"], "torch": ["2.2.0+cu121"], "cuda": ["11.8"], "os": ["windows"]}

    assert [each.name for each in differences(mine, theirs)] == ["os", "cuda"]
