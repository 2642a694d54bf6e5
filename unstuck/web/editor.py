"""What the editor's script asks for. Neither view stores anything."""

from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import render
from django.views.decorators.http import require_POST

from forum import limits
from forum.actions.writing import prepare
from pastes.files import UnreadableFile, markdown_of
from pastes.secrets import redact
from unstuck.web.errors import failure
from unstuck.web.forms import PasteForm
from unstuck.web.limits import FILES, PREVIEWS, limited


@require_POST
@limited(PREVIEWS)
def preview(request: HttpRequest) -> HttpResponse:
    form = PasteForm(request.POST)
    if form.has_error("body", "required"):
        return render(request, "parts/preview.html")
    if not form.is_valid():
        return failure(request, 400, "No preview", str(form.errors["body"][0]))
    writing = prepare(body=form.cleaned_data["body"])
    return render(request, "parts/preview.html", {"preview": writing.html, "secrets": writing.redactions})


@require_POST
@limited(FILES)
def read_file(request: HttpRequest) -> HttpResponse:
    upload = request.FILES.get("file")
    if upload is None:
        return failure(request, 400, "No file arrived", "Drop a .log, .txt or .ipynb file.")
    try:
        text = markdown_of(upload.name or "", upload.read())
    except UnreadableFile as error:
        return failure(request, 400, "That file was not added", str(error))
    if len(text) > limits.BODY:
        advice = (
            f"It has {len(text):,} characters, and a post holds {limits.BODY:,}. Paste the part that fails."
        )
        return failure(request, 413, "That file was not added", advice)
    safe = redact(text)
    warnings = [f"A secret was taken out ({kind.name}). {kind.advice}" for kind in safe.kinds]
    return JsonResponse({"text": safe.text, "warnings": warnings})
