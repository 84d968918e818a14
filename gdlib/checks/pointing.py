"""Put a repair into words: the line, the kind of slip if that is sure, and never the edit."""

import re

from .choosing import Repair
from .edits import Edit, Kind
from .feedback import Fault
from .source import Program

MORE = "That is not the only slip: mend it, and check again."
WHOLE_LINE = {Kind.SWAPPED, Kind.STORED_ELSEWHERE}


def pointer(repair: Repair | None, program: Program) -> Fault | None:
    if repair is None:
        return None
    places = {line.quote: k for k, line in reversed(list(enumerate(program)))}
    placed = [edit for edit in repair.edits if not could_go_anywhere(edit)]
    edits = placed if len(repair.edits) == 2 and placed else repair.edits
    first, *later = sorted(edits, key=lambda edit: places[edit.lines[0].quote])
    line = first.lines[0].quote
    if repair.rivals:
        what = "sign" if first.kind.is_sign else "factor"
        words = (
            f"Read it together with {quotes(list(repair.rivals))}: between them, a {what} is "
            "lost or extra."
        )
        return Fault(first.kind.slip, words, line)
    is_tangled = len(later) > 1 or any(edit.lines[0].quote == line for edit in later)
    if is_tangled or not all(edit.is_natural for edit in repair.edits):
        return Fault(Kind.WRONG_PART.slip, Kind.WRONG_PART.value, line)
    sentences = [about_line(first, program)]
    for edit in later:
        if edit.lines[0].quote not in [own.quote for own in first.lines]:
            sentences.append(f"Then look at `{edit.lines[0].quote}`. {about_line(edit, program)}")
    if not repair.whole:
        sentences.append(MORE)
    return Fault(first.kind.slip, "\n".join(sentences), line)


def could_go_anywhere(edit: Edit) -> bool:
    """Beside another slip, a missing 2 or minus says little about which line lost it."""
    is_final = edit.lines[0].opens("return")
    return edit.kind is Kind.NO_CONSTANT or (edit.kind is Kind.NO_MINUS and not is_final)


def quotes(lines: list[str]) -> str:
    return " and ".join(f"`{line}`" for line in lines)


def about_line(edit: Edit, program: Program) -> str:
    text = next(line.text for line in program if line.quote == edit.lines[0].quote)
    if edit.part not in text and "{part}" in edit.kind.value and edit.splices:
        return Kind.WRONG_PART.value  # the part is one that an earlier edit made
    sentence = about_edit(edit, text)
    if len(edit.splices) > len(edit.lines) and edit.kind not in WHOLE_LINE:
        sentence += " The line has this slip in more than one place."
    also = [line.quote for line in edit.lines[1:3]]
    return f"{sentence} The same goes for {quotes(also)}." if also else sentence


def about_edit(edit: Edit, text: str) -> str:
    part, within = edit.part, edit.splices[0][1].within if edit.splices else ""
    uses = re.findall(rf"(?<![\w.]){re.escape(part)}(?![\w])", text)
    if part == text or (len(part) > 45 and text == f"return {part}"):
        named = "the formula"
    elif len(uses) > len(edit.splices) and within and within in text and len(within) < 45:
        named = f"the `{part}` in `{within}`"
    else:
        named = f"`{part}`"
    sentence = edit.kind.value.format(part=named)
    return sentence[0].upper() + sentence[1:]
