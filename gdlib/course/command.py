"""The gdlib command: copy the lessons to a folder of your own, and open them."""

import sys
from argparse import ArgumentParser
from contextlib import suppress
from pathlib import Path

from .lessons import Refusal, as_bytes, lessons, read, without_solutions

HELP = ("-h", "--help")


def copy(folder: Path, handout: bool = False) -> None:
    """Write the lessons that `folder` lacks. A file that is already there is never touched."""
    # Jupyter hides a second copy of each notebook in .ipynb_checkpoints.
    present = [*folder.glob("*.ipynb"), *folder.glob(".ipynb_checkpoints/*.ipynb")]
    for path in sorted(present) if handout else []:
        if b"<summary>Solution" in path.read_bytes():
            sys.exit(f"gdlib: {path} holds solutions. Make the handout in a new folder.")
    folder.mkdir(parents=True, exist_ok=True)
    new = 0
    for lesson in lessons():
        content = as_bytes(without_solutions(read(lesson))) if handout else lesson.read_bytes()
        with suppress(FileExistsError), open(folder / lesson.name, "xb") as file:  # x: only if new
            file.write(content)
            new += 1
    print(f"Lessons in {folder}: {new} copied, {len(lessons()) - new} already there.", flush=True)


def start(folder: Path, options: list[str]) -> None:
    from . import jupyter  # here, because it is slow to import

    jupyter.require_options(options)
    copy(folder)
    jupyter.serve(folder / lessons()[0].name, options)


def main(argv: list[str] | None = None) -> None:
    parser = ArgumentParser(prog="gdlib", description="A course on gradient descent.")
    commands = parser.add_subparsers(dest="command", required=True)
    copier = commands.add_parser("copy", help="copy the lessons, never overwriting a file")
    copier.add_argument("folder", metavar="FOLDER")
    copier.add_argument("--without-solutions", action="store_true", help="keep only the hints")
    usage = "gdlib start [FOLDER] [JupyterLab options, such as --port 9999]"
    starter = commands.add_parser("start", usage=usage, help="copy what is missing, and open it")
    starter.add_argument(
        "folder", metavar="FOLDER", nargs="?", default="my-lessons", help="default: %(default)s"
    )
    # From the first option on, the words are Jupyter's: argparse would take 9999 for the folder.
    words = sys.argv[1:] if argv is None else argv
    options = (i for i, word in enumerate(words) if word.startswith("-") and word not in HELP)
    ours = next(options, len(words)) if words[:1] == ["start"] else len(words)
    args = parser.parse_args(words[:ours])
    folder = Path(args.folder).expanduser()
    if folder.is_file():
        sys.exit(f"gdlib: {folder} is a file. Name a folder for the lessons.")
    try:
        if args.command == "copy":
            copy(folder, args.without_solutions)
        else:
            start(folder, words[ours:])
    except Refusal as refusal:
        sys.exit(f"gdlib: {refusal}")
    except OSError as error:
        sys.exit(f"gdlib: cannot use {error.filename or 'that address'}: {error.strerror}.")
