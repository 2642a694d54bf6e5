from django.urls import path

from unstuck.web.teaching import causes, rulings

urlpatterns = [
    path("questions/<int:question_id>/-/diagnosis/correct/", rulings.correct_causes, name="correct_causes"),
    path("posts/<int:post_id>/teach/", causes.teach, name="teach_cause"),
    path("moderation/causes/", causes.taught_causes, name="taught_causes"),
    path("moderation/causes/<slug:cause_id>/", causes.edit, name="edit_cause"),
    path("moderation/causes/<slug:cause_id>/retire/", causes.retire, {"retired": True}, name="retire_cause"),
    path("moderation/causes/<slug:cause_id>/revive/", causes.retire, {"retired": False}, name="revive_cause"),
]
