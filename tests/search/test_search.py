import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from forum.actions.editing import delete_post
from forum.actions.merging import merge_questions
from forum.actions.posting import post_answer
from tests import texts
from tests.html import Document


@pytest.fixture
def search(api):
    def exact_titles(q="", **filters):
        reply = api().post("/api/v1/search/", {"q": q, **filters})
        assert reply.status_code == 200, reply.json()
        return [result["thread"]["title"] for result in reply.json()["results"] if result["exact"]]

    return exact_titles


@pytest.fixture
def threads(ask, solve, work):
    solve(
        ask(f"On torch 2.10.0 with CUDA 12.1:\n\n{texts.SHAPE_ERROR}", title="Head", tags=["vision"]),
        body="Wrap it in `torch.cuda.amp.autocast` and use a lazy\nlinear layer.",
    )
    ask(f"On torch 2.0.1 the layer is linear, and I am lazy.\n\n{texts.MISSING_MODULE}", title="Serving")
    ask("With jax 0.4.30 my workers hang when num_workers=4.", title="Hanging")
    work()


@pytest.mark.parametrize(
    ("typed", "titles"),
    [
        ("worker hangs", ["Hanging"]),
        ("lazy linear", ["Head", "Serving"]),
        ('"lazy linear layer"', ["Head"]),
        ("“LAZY LINEAR”", ["Head"]),
        ('"linear lazy"', []),
        ("cuda.amp", ["Head"]),
        ("autocast", ["Head"]),
        ("num_workers=4", ["Hanging"]),
        ("lazy quokka", []),
        ("lazy is:solved", ["Head"]),
        ("lazy is:open", ["Serving"]),
        ("tag:vision", ["Head"]),
        ("tag:pytorch lazy is:open", ["Serving"]),
        ("tag:nothing", []),
        ("type:modulenotfounderror", ["Serving"]),
        ("framework:PyTorch", ["Head", "Serving"]),
        ("torch>=2.1", ["Head"]),
        ("lazy pytorch < 2.1", ["Serving"]),
        ("torch==2", ["Head", "Serving"]),
        ("torch==2.1", []),
        ("torch<=2.0", ["Serving"]),
        ("torch>2.0,<3 cuda=12", ["Head"]),
        ("torch!=2.0", ["Head"]),
        ("RuntimeError: mat1 and mat2 shapes cannot be multiplied (1x2 and 3x4)", ["Head"]),
        (texts.shape_error(folder="C:/work [old]", got=9), ["Head"]),
    ],
)
def test_what_is_typed_finds_these(threads, search, typed, titles):
    assert sorted(search(typed)) == titles


def test_filters_are_fields_too_and_narrow_a_paste(threads, search):
    assert search("lazy", solved=True, tag="vision", type="RuntimeError", framework="torch") == ["Head"]
    assert search(texts.SHAPE_ERROR, version="torch>=2.1") == ["Head"]
    assert search(texts.SHAPE_ERROR, version="torch<2") == []


def test_a_requirement_inside_an_error_is_no_filter(ask, work, search):
    error = "ImportError: this model needs torch>=2.4 to load its weights"
    ask(f"I have torch 2.0.1.\n\n{error}", title="Too old")
    work()

    assert search(error) == ["Too old"]


@pytest.mark.parametrize("ending", ["shape is:(3,4)", "type:float16", "version:2.1"])
def test_what_looks_like_a_filter_inside_an_error_is_only_text(ask, work, search, ending):
    error = f"ValueError: the exporter does not support this input, whose {ending}"
    ask(error, title="Export", tags=["onnx"])
    work()

    assert search(error) == search(f"tag:onnx {error} is:open") == ["Export"]
    assert search(f"{error} is:solved") == search(f"{error} version:torch>=2") == []


def test_a_short_word_is_found_after_many_longer_ones_that_spell_it(ask, work, api):
    ask("Here is an example with one sample.\n" * 40 + "It only fails with amp on.", title="Overflow")
    work()

    result = api().get("/api/v1/search/", {"q": "amp"}).json()["results"][0]

    assert result["line"]["text"] == "It only fails with amp on."


def test_a_match_in_the_title_outranks_one_in_passing(ask, work, search):
    ask("How long should it last?", title="Choosing a warmup")
    ask("I set a warmup, and after that the export to ONNX never ends.", title="Export never ends")
    work()

    assert search("warmup") == ["Choosing a warmup", "Export never ends"]


def test_a_result_shows_and_links_the_matching_line_of_an_answer(threads, client):
    page = client.get("/search/", {"q": "autocast"})

    assert "In an answer Wrap it in `" in Document(page).words
    assert "<mark>torch.cuda.amp.autocast</mark>" in page.text


def test_the_matching_line_is_found_deep_in_a_long_log(ask, work, api):
    ask("step done\n" * 20_000 + "the libraries disagree here\n" + "step done\n" * 50)
    work()

    result = api().get("/api/v1/search/", {"q": "library disagrees"}).json()["results"][0]

    assert result["line"]["text"] == "the libraries disagree here"


def test_a_paste_s_matching_line_is_that_of_its_error(ask, work, api):
    story = "I am distilling a quantised multilingual retriever on scanned invoices with gradient surgery."
    ask(f"{story}\n\n{texts.SHAPE_ERROR}")
    work()

    result = api().post("/api/v1/search/", {"q": f"{story}\n\n{texts.SHAPE_ERROR}"}).json()["results"][0]

    assert result["line"]["text"].startswith("RuntimeError: mat1 and mat2 shapes")


def test_a_hidden_answers_words_are_not_shown_even_before_the_worker_runs(
    question, helper, moderator, work, api
):
    answer = post_answer(author=helper, question=question, body="Buy quokka coins")
    work()

    delete_post(actor=moderator, post=answer)
    assert api().get("/api/v1/search/", {"q": "quokka coins"}).json()["results"] == []

    work()
    assert api().get("/api/v1/search/", {"q": "quokka coins"}).json()["total"] == 0


def test_a_deleted_thread_is_gone_and_a_merged_one_leads_to_its_target(ask, work, search, moderator):
    target, duplicate = ask("A warmup.", title="Target"), ask("A quokka warmup.", title="Duplicate")
    work()

    merge_questions(actor=moderator, duplicate=duplicate, target=target)
    assert search("quokka") == search("warmup") == ["Target"]

    delete_post(actor=moderator, post=target.opening)
    assert search("quokka") == search("warmup") == []


def test_threads_that_lack_a_word_follow_under_a_line_of_their_own(ask, work, client):
    ask("It stops after one epoch.", title="DataLoader workers hang on exit")
    work()

    page = Document(client.get("/search/", {"q": "dataloader workers hang forever"}))

    assert "Close, but without every word Open DataLoader workers hang on exit" in page.words


def test_a_short_search_gets_an_address_and_a_long_paste_needs_none(threads, client):
    assert client.post("/search/", {"q": "a b&c", "tag": ""}).url == "/search/?q=a+b%26c"

    page = client.post("/search/", {"q": "INFO [rank0] ready\r\n" * 5000 + texts.SHAPE_ERROR})

    assert "Head" in Document(page).words
    assert "Same error" in Document(page).words


def test_no_field_keeps_a_browser_from_sending_the_search(db, client):
    assert " required" not in client.get("/search/").text


def test_a_secret_in_a_search_reaches_no_address_or_page(db, client):
    typed = f"401 with {texts.HUGGING_FACE_TOKEN}"

    assert texts.HUGGING_FACE_TOKEN not in client.post("/search/", {"q": typed}).url
    assert texts.HUGGING_FACE_TOKEN not in client.post("/search/", {"q": f"{typed}\nand more"}).text


@pytest.mark.parametrize(
    ("given", "advice"),
    [
        ({"q": "how to"}, "Add a more telling one"),
        ({"q": "is:closed"}, "solved or open"),
        ({"version": "newest"}, "like torch>=2.1"),
        ({"q": "lazy", "page": "0"}, "greater than or equal to 1"),
    ],
)
def test_a_search_that_cannot_be_run_says_why(db, client, given, advice):
    page = client.get("/search/", given)

    assert page.status_code == 400
    assert advice in Document(page).words


@pytest.mark.parametrize(
    "typed",
    ['"', '"(a[ *lazy\\"', "lazy\x00", "<script>lazy</script>", "torch>=" + "9" * 30, "tag:\x00", "İ lazy"],
)
def test_odd_searches_are_only_text(threads, client, typed):
    page = client.get("/search/", {"q": typed})

    assert page.status_code in (200, 400)
    assert "<script>lazy" not in page.text


def test_pages_of_results_neither_overlap_nor_cost_more_queries(ask, work, api):
    for number in range(14):
        ask(f"Warmup, take {number}.", title=f"Take {number}")
    work()

    def page(**options):
        with CaptureQueriesContext(connection) as queries:
            results = api().get("/api/v1/search/", {"q": "warmup", **options}).json()["results"]
        return [result["thread"]["id"] for result in results], len(queries)

    (first, cost), (rest, other_cost) = page(limit=12), page(limit=12, cursor=12)

    assert len(set(first + rest)) == len(first + rest) == 14
    assert cost == other_cost
