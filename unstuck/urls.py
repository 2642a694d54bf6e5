from django.urls import include, path

urlpatterns = [
    path("api/v1/", include("unstuck.api.urls")),
    path("", include("unstuck.web.urls")),
    path("", include("unstuck.web.signing_in.urls")),
]

handler400 = "unstuck.web.errors.bad_request"
handler403 = "unstuck.web.errors.forbidden"
handler404 = "unstuck.web.errors.not_found"
handler429 = "unstuck.web.errors.too_many_tries"  # allauth's
handler500 = "unstuck.web.errors.server_error"
