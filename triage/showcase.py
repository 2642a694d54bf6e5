"""A cause as its public page shows it: worded for an example of its own, with the programs that prove it."""

from difflib import SequenceMatcher
from functools import cache, cached_property

from pygments import highlight
from pygments.formatters import HtmlFormatter
from pygments.lexers.python import PythonLexer

from forum.markup.blocks import code_block
from forum.markup.posts import render_markdown, render_post
from triage.causes import Cause, load_catalogue
from triage.causes.entries import Entry
from triage.causes.proofs.record import Record, proof_of
from triage.engine import diagnose


class Showcase:
    """Each part is made when it is first shown, since a thread's page shows only some."""

    def __init__(self, entry: Entry) -> None:
        self.entry = entry

    @property
    def reproduced_on(self) -> str:
        return self._proof.reproduced_on if self._proof else ""

    @cached_property
    def example_html(self) -> str:
        return render_post(f"````\n{self._proof.output}\n````" if self._proof else self.entry.examples[0])

    @cached_property
    def explanation_html(self) -> str:
        return render_markdown(
            self._worded.explanation if self._worded else self.entry.explanation.render({})
        )

    @cached_property
    def fix_html(self) -> str:
        return render_markdown(self._worded.fix if self._worded else self.entry.fix.render({}))

    @cached_property
    def wrong_html(self) -> str:
        programs = self.entry.programs
        return _program(programs.wrong, beside=programs.corrected) if programs else ""

    @cached_property
    def corrected_html(self) -> str:
        programs = self.entry.programs
        return _program(programs.corrected, beside=programs.wrong) if programs else ""

    @cached_property
    def _proof(self) -> Record | None:
        return proof_of(self.entry)

    @cached_property
    def _worded(self) -> Cause | None:
        example = self._proof.output if self._proof else self.entry.examples[0]
        return next((cause for cause in diagnose(example).causes if cause.id == self.entry.id), None)


def find_showcase(cause_id: str) -> Showcase | None:
    """None for a cause that the catalogue does not have, or no longer has."""
    return _showcases().get(cause_id)


@cache
def _showcases() -> dict[str, Showcase]:
    return {entry.id: Showcase(entry) for entry in load_catalogue().entries}


def _program(program: str, *, beside: str) -> str:
    """Highlighted, with the lines marked that its twin lacks. Unlike a post, it needs no child process."""
    steps = SequenceMatcher(None, program.split("\n"), beside.split("\n")).get_opcodes()
    changed = [at + 1 for step, start, end, _, _ in steps if step != "equal" for at in range(start, end)]
    html = highlight(program, PythonLexer(stripnl=False), HtmlFormatter(nowrap=True, hl_lines=changed))
    return code_block(program, html)
