"""robots.txt and the sitemap. A section is a range of ids, so that none needs an offset or ever shifts."""

from datetime import datetime
from urllib.parse import urlsplit

from django.conf import settings
from django.contrib.sitemaps import Sitemap
from django.contrib.sitemaps.views import sitemap
from django.db.models import F, Func, OuterRef, QuerySet, Subquery
from django.db.models.functions import Coalesce
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import render
from django.urls import reverse
from django.views.decorators.http import require_safe

from forum.access import listed_questions
from forum.addresses import address
from forum.keeping import kept
from forum.models import Post, Question
from unstuck.web.feeds.excerpts import absolute

SECTION_SIZE = 1_000


class Section(Sitemap[Question]):
    protocol = urlsplit(settings.SITE_URL).scheme

    def __init__(self, questions: QuerySet[Question]) -> None:
        self.questions = questions

    def get_domain(self, site: object = None) -> str:
        return urlsplit(str(settings.SITE_URL)).netloc

    def items(self) -> list[Question]:
        posts = Post.objects.filter(question=OuterRef("pk"), deleted_at=None)
        latest = posts.values(latest=Func(Coalesce("edited_at", "created_at"), function="MAX"))
        return list(self.questions.only("title").annotate(changed_at=Subquery(latest)).order_by("pk"))

    def lastmod(self, question: Question) -> datetime | None:
        return question.changed_at  # type: ignore[attr-defined, no-any-return]


@require_safe
def robots(request: HttpRequest) -> HttpResponse:
    context = {"sitemap": absolute(reverse("sitemap_index"))}
    return render(request, "feeds/robots.txt", context, content_type="text/plain; charset=utf-8")


@require_safe
def sitemap_index(request: HttpRequest) -> HttpResponse:
    numbers = listed_questions().annotate(number=F("pk") / SECTION_SIZE).values_list("number", flat=True)
    in_use = kept("sitemap sections", lambda: list(numbers.distinct().order_by("number")))
    sections = [{"location": absolute(address("sitemap_section", number))} for number in in_use]
    return render(request, "sitemap_index.xml", {"sitemaps": sections}, content_type="application/xml")


@require_safe
def sitemap_section(request: HttpRequest, number: int) -> HttpResponse:
    questions = listed_questions().filter(pk__gte=number * SECTION_SIZE, pk__lt=(number + 1) * SECTION_SIZE)
    if not questions.exists():
        raise Http404
    return sitemap(request, {"threads": Section(questions)})
