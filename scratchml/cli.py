"""The `scratchml` command."""

from argparse import ArgumentParser, Namespace
from collections.abc import Sequence

from scratchml import __version__
from scratchml.runner.contents import chapters
from scratchml.runner.launch import exit_status, run_chapter
from scratchml.runner.options import Options, add_run_arguments


def list_chapters(arguments: Namespace) -> None:
    for chapter in chapters():
        print(f"{chapter.name:<20}{chapter.title}")


def run(arguments: Namespace) -> None:
    run_chapter(arguments.name, Options.from_arguments(arguments))


def build_parser() -> ArgumentParser:
    parser = ArgumentParser("scratchml", description="Machine learning from first principles.")
    parser.add_argument("--version", action="version", version=f"scratchml {__version__}")
    commands = parser.add_subparsers(title="commands", metavar="COMMAND", required=True)

    command = commands.add_parser("chapters", help="list the lessons and studies")
    command.set_defaults(action=list_chapters)

    command = commands.add_parser("run", help="run a lesson or a study")
    command.add_argument("name", metavar="NAME", help="as `scratchml chapters` lists it")
    add_run_arguments(command)
    command.set_defaults(action=run)
    return parser


def main(argv: Sequence[str] | None = None) -> int:
    arguments = build_parser().parse_args(argv)
    return exit_status(lambda: arguments.action(arguments))
