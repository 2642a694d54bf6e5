"""The moderators' dashboard."""

from typing import Any

from django import forms
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils import timezone
from django.utils.dateformat import format as format_date
from django.views.decorators.http import require_safe

from triage.trends.outcomes import Figures, read_outcomes
from triage.trends.periods import Period, Step
from triage.trends.rising import EARLIER_WEEKS, FEWEST_QUESTIONS, LEAST_GROWTH, Trend, rising_errors
from triage.trends.scope import Scope
from unstuck.web.dashboard.charts import Chart, Point, bar_chart, duration, percent, time_scale
from unstuck.web.requests import moderator_page

DATE_FORMATS = {Step.DAY: "j M", Step.WEEK: "j M", Step.MONTH: "M Y", Step.YEAR: "Y"}


class ScopeForm(forms.Form):
    period = forms.ChoiceField(choices=[(period, period.label) for period in Period], required=False)
    framework = forms.CharField(required=False)
    version = forms.CharField(required=False)


@require_safe
@moderator_page
def dashboard(request: HttpRequest) -> HttpResponse:
    form = ScopeForm(request.GET)
    if not form.is_valid():
        raise Http404
    period = Period(form.cleaned_data["period"] or Period.QUARTER)
    framework = form.cleaned_data["framework"].lower()
    scope = Scope(timezone.now(), framework, form.cleaned_data["version"] if framework else "")
    outcomes = read_outcomes(scope, period)
    steps = [(format_date(start, DATE_FORMATS[period.step]), figures) for start, figures in outcomes.steps]
    context = {
        "scope": scope,
        "period": period,
        "periods": list(Period),
        "total": _row("", outcomes.total),
        "steps": [_row(*step) for step in steps],
        "parts": [_row(*part) for part in outcomes.parts],
        "solved_chart": _solved_chart(steps),
        "wait_chart": _wait_chart(steps),
        "rising": [(error, _weekly_chart(error.trend)) for error in rising_errors(scope)],
        "rule": {"weeks": EARLIER_WEEKS, "fewest": FEWEST_QUESTIONS, "growth": LEAST_GROWTH},
    }
    return render(request, "dashboard/dashboard.html", context)


def _row(name: str, figures: Figures) -> dict[str, Any]:
    words = {"name": name, "rate": percent(figures.solved_rate), "wait": duration(figures.median_wait)}
    return vars(figures) | words


def _solved_chart(steps: list[tuple[str, Figures]]) -> Chart:
    points = [
        Point(name, each.solved_rate, f"{name}: {percent(each.solved_rate)}, {each.solved} of {each.asked}")
        for name, each in steps
    ]
    return bar_chart(points, top=1, words=percent)


def _wait_chart(steps: list[tuple[str, Figures]]) -> Chart:
    points = [
        Point(name, each.median_wait, f"{name}: {duration(each.median_wait)}, the median of {each.timed}")
        for name, each in steps
    ]
    return bar_chart(points, top=time_scale(max(point.value or 0 for point in points)), words=duration)


def _weekly_chart(trend: Trend) -> Chart:
    return bar_chart([Point("", count, str(count)) for count in trend.weeks], top=max(trend.weeks))
