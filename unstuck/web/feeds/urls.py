from django.urls import path, re_path
from django.views.decorators.http import conditional_page

from unstuck.web.feeds import atom, crawling
from unstuck.web.limits import FEEDS, limited

counted = limited(FEEDS)

urlpatterns = [
    path("feeds/questions/", counted(conditional_page(atom.NewestQuestions())), name="questions_feed"),
    path(
        "feeds/questions/<int:question_id>/", counted(conditional_page(atom.Answers())), name="answers_feed"
    ),
    re_path(
        r"^feeds/tags/(?P<tag_name>[\w+#.-]+)/$", counted(conditional_page(atom.Tagged())), name="tag_feed"
    ),
    path("robots.txt", crawling.robots),
    path("sitemap.xml", counted(crawling.sitemap_index), name="sitemap_index"),
    path("sitemap-<int:number>.xml", counted(crawling.sitemap_section), name="sitemap_section"),
]
