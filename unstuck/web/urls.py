from django.urls import include, path, re_path

from unstuck.web import accounts, causes, diagnosis, editor, front, history, lists, threads, writing

question_patterns = [
    path("", threads.thread, name="question"),
    # "-" is never a slug.
    path("-/answer/", writing.Answer.as_view(), name="answer"),
    path("-/diagnosis/", diagnosis.latest, name="diagnosis"),
    path("-/diagnosis/retry/", diagnosis.retry, name="retry_diagnosis"),
    path("-/diagnosis/fact/", diagnosis.correct, name="correct_fact"),
    path("-/diagnosis/error/", diagnosis.choose, name="choose_error"),
    path("-/diagnosis/undo/", diagnosis.undo, name="undo_corrections"),
    path("-/causes/<slug:cause_id>/judge/", causes.judge, name="judge_cause"),
    path("-/causes/<slug:cause_id>/fixed/", causes.fixed, name="confirm_fix"),
    path("<slug:slug>/", threads.thread, name="thread"),
]
post_patterns = [
    path("comment/", writing.Comment.as_view(), name="comment"),
    path("edit/", writing.Edit.as_view(), name="edit"),
    path("history/", history.history, name="history"),
    path("vote/", threads.vote, name="vote"),
    path("accept/", threads.accept, name="accept"),
    path("unaccept/", threads.unaccept, name="unaccept"),
    path("delete/", threads.delete, name="delete"),
    path("restore/", threads.restore, name="restore"),
]
urlpatterns = [
    path("", front.front, name="home"),
    path("", include("unstuck.web.dashboard.urls")),
    path("", include("unstuck.web.duplicates.urls")),
    path("", include("unstuck.web.feeds.urls")),
    path("", include("unstuck.web.inbox.urls")),
    path("", include("unstuck.web.moderation.urls")),
    path("", include("unstuck.web.ownership.urls")),
    path("", include("unstuck.web.tags.urls")),
    path("", include("unstuck.web.teaching.urls")),
    path("", include("unstuck.web.uploads.urls")),
    path("questions/", lists.questions, name="questions"),
    path("questions/ask/", writing.Ask.as_view(), name="ask"),
    path("questions/<int:question_id>/", include(question_patterns)),
    path("posts/<int:post_id>/", include(post_patterns)),
    path("causes/", causes.catalogue, name="causes"),
    path("causes/-/records/", causes.records, name="cause_records"),
    path("causes/<slug:cause_id>/", causes.cause, name="cause"),
    re_path(r"^users/(?P<username>[\w.-]+)/$", accounts.profile, name="profile"),
    path("accounts/profile/", accounts.edit_profile, name="edit_profile"),
    path("accounts/email/", accounts.change_email, name="account_email"),
    path("setup/<str:key>/", accounts.setup, name="setup"),
    path("editor/preview/", editor.preview, name="preview"),
    path("editor/file/", editor.read_file, name="read_file"),
]
