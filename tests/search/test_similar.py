from forum.actions.editing import delete_post, edit_post, restore_post
from forum.actions.merging import merge_questions, unmerge_question
from forum.actions.posting import post_answer
from tests import texts
from tests.html import Document
from triage.models import IndexEntry, Resemblance
from triage.reports import examine_draft, findings_for
from triage.similar.index import count_terms


def similar_to(question, **options):
    return findings_for(question).search.matches(limit=10, **options)


def found_by(body, title=""):
    return examine_draft(body=body, title=title).findings.search.matches(limit=10)


def test_the_same_failure_in_other_words_paths_and_numbers_beats_the_same_words(ask, solve, work):
    same_failure = solve(ask(texts.SHAPE_ERROR, title="Classifier head does not fit"))
    solve(
        ask(f"My vision model crashes on new data.\n{texts.CHAIN}", title="Vision model crashes on new data")
    )
    other_paste = texts.shape_error(folder="/home/me/vision", line=9, got=6272, expected=1568)
    new = ask(
        f"My vision model crashes on new data.\n{other_paste}", title="Vision model crashes on new data"
    )
    work()

    best = similar_to(new, solved=True)[0]

    assert (best.question, best.strength) == (same_failure, "strong")
    assert best.reasons == ["Same error", "Same likely cause", "Also about torch"]


def test_a_thread_shows_once_it_is_solved_and_not_after_it_is_deleted(ask, solve, asker, work):
    old, other = ask(), ask()
    work()
    assert similar_to(old, solved=True) == []

    solve(other)
    assert [match.question for match in similar_to(old, solved=True)] == [other]

    delete_post(actor=asker, post=other.opening)
    assert similar_to(old) == []


def test_filtering_by_solved_never_reorders(ask, solve, work):
    for number in range(6):
        other = ask(texts.shape_error(got=number), title="model " * number + "fails")
        if number % 2:
            solve(other)
    question = ask()
    work()

    everything = similar_to(question)

    assert len(everything) == 6
    assert similar_to(question, solved=True) == [match for match in everything if match.question.solved]


def test_an_error_quoted_in_an_answer_leads_to_its_thread(ask, helper, work):
    question = ask("How do I read video frames?", title="Video input")
    post_answer(
        author=helper, question=question, body=f"If you see this, install it:\n\n{texts.MISSING_MODULE}"
    )
    work()

    assert found_by(texts.MISSING_MODULE)[0].reasons == ["An answer there quotes this error"]


def test_rare_words_count_for_more_than_common_ones(ask, work):
    for topic in ("images", "audio", "tables", "graphs"):
        ask("Nothing more to say.", title=f"Slow training on {topic}")
    rare = ask("Nothing more to say.", title="Choosing a warmup")
    work()
    count_terms()

    assert found_by("", title="Slow training after warmup")[0].question == rare


def test_a_word_in_common_is_only_a_weak_match(ask, work):
    ask("Which optimiser suits a small model?", title="Choosing an optimiser")
    work()

    assert [match.strength for match in found_by("My model will not load from disk.")] == ["weak"]
    assert found_by("!!!") == []


def test_an_issue_forms_own_words_make_no_match(ask, work):
    form = (
        "**System information**\n- Have I written custom code: yes\n- Mobile device model: none\n"
        "- Installed from source or binary: binary\n\n### Describe the current behaviour\n"
    )
    ask(f"{form}Saving hangs.", title="Saving")
    work()

    assert [match.strength for match in found_by(f"{form}Gradients vanish.")] == ["weak"]


def on_the_page_of(question):
    question.refresh_from_db()
    return [match.question for match in findings_for(question).search.close_matches()]


def test_a_message_quoted_without_its_class_is_the_same_error(ask, work):
    question = ask()
    work()

    best = found_by("Error: mat1 and mat2 shapes cannot be multiplied (1x7 and 9x3)")[0]

    assert (best.question, best.reasons[0]) == (question, "Same error")


def test_any_of_a_threads_errors_leads_to_it(ask, work):
    question = ask(texts.TWO_ERRORS)
    work()

    best = found_by(texts.MISSING_MODULE)[0]

    assert (best.question, best.strength, best.reasons[0]) == (
        question,
        "medium",
        "Both quote the same error",
    )


def test_the_same_problem_is_found_with_no_word_in_common(ask, work):
    for title in ("Exporting to ONNX", "Choosing a learning rate", "Reading audio files"):
        ask("", title=title)
    wanted = ask("", title="GPU memory keeps growing each epoch")
    work()

    assert found_by("", title="VRAM leak while training")[0].question == wanted


def test_an_old_question_gains_its_link_when_a_later_match_is_solved(ask, solve, work, client):
    old = ask()
    work()
    later = [ask(texts.shape_error(got=number), title=f"Attempt {number}") for number in range(12)]
    work()

    solve(later[-1], body="Flatten to **512** features first.")
    work()

    shown = Document(client.get(old.get_absolute_url())).words
    assert "Attempt 11 Same error" in shown
    assert "Flatten to 512 features first." in shown


def test_a_page_says_how_a_solved_threads_versions_differ(ask, solve, work, client):
    solve(ask(f"I use torch 1.13.1 on Python 3.11.\n\n{texts.SHAPE_ERROR}", title="Earlier"))
    question = ask(f"I use torch 2.3.0 on Python 3.11.9.\n\n{texts.SHAPE_ERROR}")
    work()

    shown = Document(client.get(question.get_absolute_url())).words

    assert "torch 1.13.1 there, 2.3.0 here" in shown
    assert shown.count(" there, ") == 1


def test_a_page_says_so_when_nothing_is_close(ask, solve, work, client):
    solve(ask("Which optimiser suits a small model?", title="Choosing an optimiser"))
    question = ask(texts.MISSING_MODULE, title="Serving fails at start")
    work()

    shown = Document(client.get(question.get_absolute_url())).words

    assert "No solved thread is close" in shown
    assert "Choosing an optimiser" not in shown


def test_a_page_finds_its_matches_before_they_are_stored(ask, work):
    question, other = ask(), ask()
    work()
    Resemblance.objects.all().delete()
    IndexEntry.objects.update(is_compared=False)

    assert on_the_page_of(question) == [other]


def test_a_hidden_thread_leaves_other_pages_at_once_and_comes_back(ask, work, moderator):
    question, other = ask(), ask()
    work()

    delete_post(actor=moderator, post=other.opening)
    assert on_the_page_of(question) == []

    restore_post(actor=moderator, post=other.opening)
    assert on_the_page_of(question) == [other]


def test_a_thread_that_is_edited_into_another_problem_is_no_longer_listed(ask, work, asker):
    question, other = ask(), ask()
    work()

    edit_post(editor=asker, post=other.opening, title="Serving fails at start", body=texts.MISSING_MODULE)
    work()

    assert on_the_page_of(question) == []
    assert found_by(texts.MISSING_MODULE)[0].question == other


def test_a_merged_questions_error_leads_to_its_target_until_it_is_unmerged(ask, work, moderator):
    target = ask("What do I install for video?", title="Video input")
    duplicate = ask(texts.MISSING_MODULE, title="Import fails")
    third = ask(texts.MISSING_MODULE, title="Cannot serve")
    work()

    merge_questions(actor=moderator, duplicate=duplicate, target=target)
    assert on_the_page_of(third) == [target]
    assert on_the_page_of(target) == [third]
    assert {match.question for match in found_by(texts.MISSING_MODULE)} == {target, third}

    unmerge_question(actor=moderator, duplicate=duplicate)
    assert on_the_page_of(third) == [duplicate]
    assert on_the_page_of(target) == []


def test_a_log_of_more_terms_than_a_vector_holds_is_still_found_by_its_words(ask, work):
    log = "\n".join(f"step s{number}x loss" for number in range(17_000))
    question = ask(f"{log}\nthen the quokka process exits", title="Long run")
    work()

    assert "quokka" in found_by("", title="quokka")[0].reasons[0]
    assert found_by("", title="quokka")[0].question == question


def test_the_ask_form_suggests_from_the_title_or_the_body_alone(ask, solve, work, client):
    solve(ask(title="Classifier head does not fit"))
    work()

    def suggested(**written):
        return Document(client.post("/editor/similar/", written)).words

    assert "Already solved? Classifier head does not fit" in suggested(title="classifier head doesn't fit")
    assert "Same error" in suggested(body=texts.shape_error(got=3))
    assert "No thread is close" in suggested(title="Licence of the pretrained weights")
    assert "as you write" in suggested(title=" ")


def test_without_a_script_the_preview_suggests(ask, work, client):
    ask(title="Classifier head does not fit")
    work()

    page = client.post("/questions/ask/", {"body": texts.shape_error(got=3), "preview": "1"})

    assert "Classifier head does not fit" in Document(page).words


def test_of_threads_with_one_error_the_one_with_its_very_words_comes_first(ask, work):
    line = "ValueError: could not broadcast input array from shape {} into shape {}"
    wanted = ask(f"Resizing a batch of scans.\n\n{line.format('(9,9,3)', '(9,9)')}", title="Scans")
    ask(f"My script stops.\n\n{line.format('(5,)', '(4,)')}", title="My script stops")
    work()

    assert found_by(f"My script stops.\n\n{line.format('(64,64,4)', '(64,64)')}")[0].question == wanted


def test_another_undefined_name_in_an_unrelated_post_is_only_the_same_kind_of_error(ask, work):
    ask("Cropping my photos of birds fails.\n\nNameError: name 'transforms' is not defined", title="Cropping")
    work()

    best = found_by(
        "The cluster's launcher dies.\n\nNameError: name 'rank' is not defined", title="Slurm job"
    )[0]

    assert (best.strength, best.reasons) == ("medium", ["Same kind of error"])


def test_an_entry_from_an_older_index_serves_until_it_is_made_again(ask, work):
    question, other = ask(), ask()
    work()
    IndexEntry.objects.update(error_keys=[], vector=None, embedded_with="", length=0, is_compared=False)

    assert on_the_page_of(question) == [other]
