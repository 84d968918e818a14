"""Read what a teacher drops on the page: notebooks, zips, and zips inside zips.

Only the text of code cells is kept. Saved outputs are never looked at.
"""

import re
import unicodedata
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import partial
from io import BytesIO
from string import punctuation
from typing import IO
from urllib.parse import quote
from zipfile import ZIP_DEFLATED, ZIP_STORED, ZipFile, ZipInfo

from ..notebook import Notebook, id_of, parse_notebook
from .grades import GradedAnswer

MB = 1_000_000
LARGEST_NOTEBOOK = 25 * MB
MOST_CODE = 200_000  # characters in one notebook; a lesson has under 10,000
LARGEST_ZIP = 500 * MB
MOST_IN_A_ZIP = 50_000  # files of any kind
DEEPEST_ZIP = 2  # the class's zip may hold a zip from each learner
LARGEST_INNER_ZIP = 100 * MB  # unpacked
MOST_IN_ALL = 2000 * MB  # unpacked
MOST_NOTEBOOKS = 2000
LONGEST_PATH = 400

LITTER = re.compile(r"(^|/)(\.[^./]|(__MACOSX|__pycache__|site-packages|before-update)/)")
# Work in the wrong form, as opposed to what a platform or a handout puts beside a notebook.
DOCUMENT = re.compile(r"(?<!/index)(?<!/exercises)\.(pdf|html?|py|docx?|odt|rar|7z|gz|tar)$", re.I)
NOTEBOOK = re.compile(r"\.ipynb[^/]*$", re.I)
RENAMED = re.compile(r"(\.json|\.txt|(^|/)[^./]+)$", re.I)  # as browsers and mail programs do
RECEIPT = re.compile(rb"[^:\n]{1,20}: (.{1,200} \(.{1,100}\))\r?\n")  # Blackboard's, by each file

DAMAGED = "It is damaged, or is not a notebook. Ask for it again."
IS_LITTER = "It is hidden, or is a copy that a program made."
NOT_A_NOTEBOOK = "It is not a notebook."
WRONG_FORM = "It is not a notebook, so it was not marked. Ask for the .ipynb file, if there is one."
EMPTY_FOLDER = "There is no notebook in it."

CodeCells = list[tuple[str, str]]  # the id and the source of each


@dataclass(eq=False)
class Upload:
    """A file or a folder that was dropped: its code cells, or else why it has none."""

    path: str  # a folder's ends in /
    problem: str = ""
    cells: CodeCells = field(default_factory=list)
    signature: str = ""  # the learner's name, if the file itself gives one
    answers: dict[str, GradedAnswer] = field(default_factory=dict)  # by exercise, once marked
    unknown: list[str] = field(default_factory=list)  # exercises that the site lacks

    @property
    def is_work(self) -> bool:
        return self.problem not in (IS_LITTER, NOT_A_NOTEBOOK, EMPTY_FOLDER)


class Unreadable(Exception):
    """The message says why, to the teacher."""


def code_cells(notebook: Notebook) -> CodeCells:
    return [(id_of(c), c["source"]) for c in notebook["cells"] if c["cell_type"] == "code"]


def name_in_zip(member: ZipInfo) -> str:
    """A name that is not UTF-8 is in some unknown code page, so its bytes are shown, as %C6."""
    if member.flag_bits & 0x800 or member.filename != member.orig_filename:
        return member.filename  # the zip says that it is Unicode
    name = member.filename.encode("cp437")
    try:
        return name.decode()  # macOS does not say so
    except UnicodeError:
        return quote(name, safe=f" {punctuation}")


def refuse_over(limit: int, size: int, cure: str) -> None:
    if size > limit:
        raise Unreadable(f"It takes {size / MB:,.1f} MB, and the limit is {limit // MB} MB. {cure}")


class Unpacker:
    """Reads one class's files, and keeps count, so that no zip can unpack without end."""

    bytes_read, notebooks = 0, 0

    def read(
        self, path: str, size: int, opened: Callable[[], IO[bytes]], depth: int = 0
    ) -> Iterator[Upload]:
        path = unicodedata.normalize("NFC", re.sub(r"^\.?/+", "", path.replace("\\", "/")))
        if len(path) > LONGEST_PATH:
            path = f"{path[: LONGEST_PATH // 2]}…{path[-LONGEST_PATH // 2 :]}"
        content = partial(self.content, size, opened)
        try:
            if LITTER.search(path):
                raise Unreadable(IS_LITTER)
            if path.lower().endswith(".zip"):
                if depth == DEEPEST_ZIP:
                    raise Unreadable("It is a zip in a zip in a zip. Unpack the outer one first.")
                limit = LARGEST_INNER_ZIP if depth else LARGEST_ZIP
                refuse_over(limit, size, "Unpack it, and drop the folder.")
                yield from self.unpack(path, content(), depth + 1)
            elif DOCUMENT.search(path):
                raise Unreadable(WRONG_FORM)
            elif NOTEBOOK.search(path) or (RENAMED.search(path) and size <= LARGEST_NOTEBOOK):
                refuse_over(LARGEST_NOTEBOOK, size, "Ask for it with its outputs cleared.")
                yield self.notebook(path, content())
            else:
                raise Unreadable(EMPTY_FOLDER if path.endswith("/") else NOT_A_NOTEBOOK)
        except Unreadable as problem:
            yield Upload(path, str(problem))
        except Exception:  # zipfile and zlib have many ways to say so
            yield Upload(path, "It is damaged, or could not be read. Ask for it again.")

    def notebook(self, path: str, content: bytes) -> Upload:
        if self.notebooks >= MOST_NOTEBOOKS:
            raise Unreadable(f"It comes after {MOST_NOTEBOOKS:,} others. Mark the class in parts.")
        try:
            notebook = parse_notebook(content)
        except ValueError:
            if NOTEBOOK.search(path):
                raise Unreadable(DAMAGED if content else "It is empty. Ask for it again.") from None
            receipt = RECEIPT.match(content)
            return Upload(
                path, NOT_A_NOTEBOOK, [], receipt[1].decode(errors="replace") if receipt else ""
            )
        cells = code_cells(notebook)
        if len(str(cells)) > MOST_CODE:
            raise Unreadable(f"It has over {MOST_CODE:,} characters of code. Ask for the lesson.")
        self.notebooks += 1
        name = str(notebook["metadata"].get("gdlib_learner") or "")
        return Upload(path, "", cells, " ".join(name[:LONGEST_PATH].split()))

    def content(self, size: int, opened: Callable[[], IO[bytes]]) -> bytes:
        if self.bytes_read + size > MOST_IN_ALL:
            raise Unreadable(f"It comes after {MOST_IN_ALL // MB:,} MB. Mark the class in parts.")
        self.bytes_read += size
        return opened().read(size)  # never more than was declared, whatever a zip holds

    def unpack(self, path: str, content: bytes, depth: int) -> Iterator[Upload]:
        # Each file has a header that starts so. Count them before zipfile makes an object of each.
        if content.count(b"PK\x01\x02") > MOST_IN_A_ZIP:
            raise Unreadable(f"It holds over {MOST_IN_A_ZIP:,} files. Zip the notebooks alone.")
        archive = ZipFile(BytesIO(content))
        if depth > 1:  # one learner's zip must not use up what the whole class is allowed
            unpacked = sum(member.file_size for member in archive.filelist)
            refuse_over(LARGEST_INNER_ZIP, unpacked, "Ask for the notebooks alone.")
        yield Upload(f"{path}/", EMPTY_FOLDER)
        for member in archive.filelist:
            inner, opened = f"{path}/{name_in_zip(member)}", partial(unzipped, archive, member)
            yield from self.read(inner, member.file_size, opened, depth)


def unzipped(archive: ZipFile, member: ZipInfo) -> IO[bytes]:
    if member.flag_bits & 1:
        raise Unreadable("It is locked with a password. Unpack the zip, and drop the folder.")
    if member.compress_type not in (ZIP_STORED, ZIP_DEFLATED):  # the others unpack without a bound
        raise Unreadable("It is packed in an unusual way. Unpack the zip, and drop the folder.")
    return archive.open(member)
