"""What the terminal commands' parsers share."""

import argparse


def parser_for(
    command: str, description: str, examples: str, *, usage: str | None = None
) -> argparse.ArgumentParser:
    return argparse.ArgumentParser(
        prog=f"unstuck {command}",
        usage=usage,
        description=description,
        epilog=f"examples:\n{examples}",
        formatter_class=argparse.RawDescriptionHelpFormatter,
        allow_abbrev=False,
    )


def add_posting_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--title", default="", help="the question's title (default: its error)")
    parser.add_argument(
        "--tag", action="append", default=[], dest="tags", metavar="TAG", help="add a tag; repeat it for more"
    )
    parser.add_argument("-y", "--yes", action="store_true", help="post without asking first, as in CI")
