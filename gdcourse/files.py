"""Zip files, and write them so that an interruption loses nothing."""

import os
import shutil
from io import BytesIO
from itertools import count
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

Files = dict[str, bytes]  # by path

KEPT = "before-update"


def zipped(files: Files) -> bytes:
    """With no dates in it, so that the same files give the same bytes."""
    with ZipFile(file := BytesIO(), "w") as archive:
        for name, content in files.items():
            archive.writestr(ZipInfo(name), content, ZIP_DEFLATED)
    return file.getvalue()


def write(path: Path, content: bytes) -> None:
    """The file is either as it was or whole, whenever the power fails."""
    path = path.resolve()
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".gdlib-{os.getpid()}.tmp")
    try:
        with draft.open("wb") as file:
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
        if path.exists():
            shutil.copymode(path, draft)
        draft.replace(path)
    except OSError as error:  # a full disk names no file
        raise OSError(error.errno, error.strerror, str(path)) from None
    finally:
        draft.unlink(missing_ok=True)


def keep(path: Path, folder: Path) -> None:
    """Save the file as it is in the folder's before-update, under a number of its own."""
    content = path.read_bytes()
    for number in count(1):
        kept = folder / KEPT / f"{path.stem}.{number}{path.suffix}"
        if not kept.exists():
            write(kept, content)
        if kept.read_bytes() == content:
            return
