"""Write a finished site into the user's folder, touching only files that a build has written."""

import json
from os.path import lexists
from pathlib import Path

from ..files import Files
from ..notebook.lessons import Refusal

RECORD = ".gdlib-site.json"  # the files that builds have written here


def written_before(folder: Path) -> set[str]:
    record = folder / RECORD
    try:
        names = json.loads(record.read_bytes()) if record.exists() else []
        home = folder.resolve()
        return {name for name in names if (folder / name).resolve().is_relative_to(home)}
    except (ValueError, TypeError):
        raise Refusal(f"{record} is damaged. Build the site in a new folder.") from None


def require_room(folder: Path, names: set[str]) -> None:
    """Refuse to write over a file that is somebody else's."""
    for name in sorted(names - written_before(folder)):
        if lexists(folder / name):
            raise Refusal(
                f"{folder / name} was not written by gdlib site, and would be replaced. "
                "Move it, or build the site in a new folder."
            )


def publish(site: Files, folder: Path) -> None:
    old, new = written_before(folder), set(site)
    require_room(folder, new)
    folder.mkdir(parents=True, exist_ok=True)
    (folder / RECORD).write_text(json.dumps(sorted(old | new)))  # true even if this is interrupted
    for name in new:
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(site[name])
    for name in old - new:
        (folder / name).unlink(missing_ok=True)
    (folder / RECORD).write_text(json.dumps(sorted(new)))
