"""gdlib update: bring a folder's lessons up to date, and keep all that the learner has typed."""

from pathlib import Path

from ..files import KEPT, keep, write
from ..notebook import Notebook, as_bytes, id_of
from ..notebook.lessons import Refusal
from .edition import Edition
from .folder import Copy, Folder
from .matching import Part, exercise_in, matched
from .merging import ARRIVED, left_behind, merge
from .stamp import Stamp, fingerprint, stamp_of, stamped, with_cells
from .withdrawing import withdraw


def update(path: Path, source: Path | None = None) -> None:
    folder = Folder(path, source)
    if not folder.copies:
        raise Refusal(f"there are no lessons in {path}. Name the folder that holds your copy.")
    lost = {copy.path.name: no_source(copy.stamp) for copy in folder.copies if not copy.source}
    if not folder.sources:
        raise Refusal(f"cannot update {min(lost)}. {lost[min(lost)]}")
    # Each step leaves whole files, and a run that was interrupted carries on from any of them.
    for place in folder.sources:
        for new in folder.lacking(place, solutions=True, named=[]):
            if all(copy.stamp.lesson != new.stamp.lesson for copy in folder.copies):  # or renamed
                folder.add(new, place, may_replace=True)
    newest = {
        copy: new
        for copy, new in folder.newest().items()
        if folder.bring_files(copy.path.name, new, folder.stamps_from(copy.source), True)
    }
    merge_all(folder, newest)
    withdraw(folder, [new.stamp for new in newest.values()])

    for name, words in sorted(folder.news.items()):
        print(f"{name}: {words}")
    for name, reason in (lost := lost | folder.left_alone).items():
        print(f"{name} was left alone. {reason}")
    if folder.news:
        print(f"Any old files that were kept are in {path / KEPT}.")
        print("If a lesson is open in Jupyter, choose File > Reload Notebook from Disk.")
    else:
        print(f"The {'other ' if lost else ''}lessons in {path} are up to date.")


def behind(folder: Folder) -> list[str]:
    """The names of the copies whose lesson has changed."""
    return [
        copy.path.name
        for copy, new in folder.newest().items()
        if (copy.stamp.cells, copy.stamp.files) != (new.stamp.cells, new.stamp.files)
    ]


def no_source(stamp: Stamp) -> str:
    if stamp.source is None:
        return f"This course has no {stamp.lesson}."
    return (
        f'It came from a folder called "{Path(stamp.source).name}". '
        "Get your teacher's newest lessons, and name their folder after --from."
    )


def merge_all(folder: Folder, newest: dict[Copy, Edition]) -> None:
    parts = {copy: matched(copy.notebook, copy.stamp, new.notebook) for copy, new in newest.items()}
    strays: dict[str | None, Part] = {}
    for copy, new in newest.items():
        for part in left_behind(parts[copy], new.notebook):
            # Two lessons may use one id, or one variable, for different exercises.
            if name := exercise_in(part.cell):
                starter = copy.stamp.cells.get(id_of(part.cell), "")
                strays[name if f'"{name}"' in part.cell["source"] else starter] = part
    merged = {c: merge(parts[c], c.stamp, new.notebook, strays) for c, new in newest.items()}
    # A lesson that receives an answer is saved first: once the other is, it is no longer a stray.
    for copy in sorted(merged, key=lambda each: not merged[each][1][ARRIVED]):
        (cells, counts), stamp, name = merged[copy], newest[copy].stamp, copy.path.name
        is_new = counts[ARRIVED] or list(copy.stamp.cells.items()) != list(stamp.cells.items())
        if is_new and list(map(fingerprint, cells)) != list(
            map(fingerprint, copy.notebook["cells"])
        ):
            keep(copy.path, folder.path)
            save(copy, stamped(with_cells(copy.notebook, cells), stamp))
            told = [f"\n    {words}: {count}." for words, count in counts.items() if count]
            folder.news[name] = folder.news.get(name, "updated.") + "".join(told)
        elif is_new or stamp_of(copy.notebook) != stamp:
            save(copy, stamped(copy.notebook, stamp))


def save(copy: Copy, notebook: Notebook) -> None:
    if copy.path.read_bytes() != copy.content:
        raise Refusal(f"{copy.path} was saved during the update. Run the update again.")
    write(copy.path, as_bytes(notebook))
