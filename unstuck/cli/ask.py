"""`unstuck ask`: a question from files, standard input or an editor."""

import sys

from pastes.files import UnreadableFile, markdown_of, text_of
from unstuck.cli.credentials import require_login
from unstuck.cli.drafts import TITLE_MARK, Draft, edit
from unstuck.cli.inputs import STANDARD_INPUT, input_name, is_typing, read_input
from unstuck.cli.options import add_posting_options, parser_for
from unstuck.cli.output import as_displayed
from unstuck.cli.posting import can_ask, offer
from unstuck.cli.privacy import Scrubber
from unstuck.cli.screen import Screen
from unstuck.home import SetupError

DESCRIPTION = """\
Ask the forum. You see exactly what would be posted, with secrets and home
folders removed, and can edit it before you say yes. Prints the new address."""
EXAMPLES = """\
  unstuck ask                                   write it in $EDITOR
  unstuck ask notes.md error.log model.py       your words, a log and code
  python train.py 2>&1 | unstuck ask --title "Loss is NaN after a resume"

A first line such as "# Import fails" is the title. Markdown files and standard
input go in as they are, other files as blocks, and notebooks as their failing cell."""
INSTRUCTIONS = (
    "<!-- Write the title after the #, and the question below, in Markdown. Leave it empty to cancel. -->"
)


def ask(arguments: list[str]) -> None:
    parser = parser_for("ask", DESCRIPTION, EXAMPLES)
    parser.add_argument("files", nargs="*", metavar="FILE", help="- is standard input")
    add_posting_options(parser)
    options = parser.parse_intermixed_args(arguments)

    title = options.title
    if options.files or not is_typing() or not can_ask():
        text = "\n\n".join(_read(name) for name in options.files or [STANDARD_INPUT])
    else:
        require_login(to_post=True)  # before anyone spends time on writing
        text, title = edit(f"{TITLE_MARK}{title}\n\n\n\n{INSTRUCTIONS}\n").replace(INSTRUCTIONS, ""), ""
    scrubber = Scrubber()
    draft = Draft.of(text, scrubber, title=title, tags=tuple(options.tags))
    if not draft.body:
        raise SetupError("Nothing was posted, since the question is empty.")
    Screen(sys.stdout).show(offer(draft, scrubber, yes=options.yes))


def _read(name: str) -> str:
    is_markdown = name == STANDARD_INPUT or name.lower().endswith((".md", ".markdown"))
    try:
        text = read_input(name, text_of if is_markdown else markdown_of)
    except UnreadableFile as error:
        raise SetupError(f"{input_name(name)}: {error}") from error
    return as_displayed(text).strip("\n")
