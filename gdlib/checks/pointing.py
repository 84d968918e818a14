"""Put a repair into words: the line, and the kind of slip, but never the edit itself."""

import re

from .edits import Edit, Kind
from .feedback import Fault
from .search import Repair
from .source import Program

MORE = "That is not the only slip: mend it, and check again."


def pointer(repair: Repair | None, program: Program) -> Fault | None:
    """A sentence or two about each line that the repair touches, from the top."""
    if repair is None:
        return None
    places = {line.quote: k for k, line in reversed(list(enumerate(program)))}
    by_line: dict[str, list[Edit]] = {}
    for edit in sorted(repair.edits, key=lambda edit: places[edit.lines[0].quote]):
        by_line.setdefault(edit.lines[0].quote, []).append(edit)
    (first, edits), *others = by_line.items()
    sentences = [about_line(edits, program)]
    sentences += [f"Then look at `{quote}`. {about_line(more, program)}" for quote, more in others]
    rivals = list(dict.fromkeys(edit.lines[0].quote for edit in repair.rivals))
    if rivals:
        sentences.append(f"Or else the slip is in {quotes(rivals[:2], 'or')}.")
    if not repair.whole:
        sentences.append(MORE)
    return Fault(edits[0].kind.slip, "\n".join(sentences), first)


def quotes(lines: list[str], word: str) -> str:
    return f" {word} ".join(f"`{line}`" for line in lines)


def about_line(edits: list[Edit], program: Program) -> str:
    text = next(line.text for line in program if line.quote == edits[0].lines[0].quote)
    # The plainest slip comes first. A short part may be of text that an earlier edit made.
    plain = [e for e in edits if not e.kind.is_patch and len(e.part) > 2 and e.part in text]
    first = plain[0] if plain and edits[0].kind.is_patch else edits[0]
    rest = [edit for edit in edits if edit is not first]
    sentence = about_edit(first, text)
    # A later edit may be of text that an earlier one made, which the learner has never seen.
    new = [edit for edit in rest if edit.kind is not first.kind and edit.part in text]
    if len(rest) == 1 and new:
        sentence += f" There is a second slip in that line. {about_edit(new[0], text)}"
    elif rest or len(first.splices) > len(first.lines) and first.kind not in WHOLE_LINE:
        is_same = all(edit.kind is first.kind for edit in rest)
        sentence += (
            " It happens more than once." if is_same else " There is more to mend in that line."
        )
    also = [line.quote for line in first.lines[1:3]]
    return f"{sentence} The same goes for {quotes(also, 'and')}." if also else sentence


WHOLE_LINE = {Kind.SWAPPED, Kind.STORED_ELSEWHERE}


def about_edit(edit: Edit, text: str) -> str:
    part, within = edit.part, edit.splices[0][1].within if edit.splices else ""
    is_ambiguous = len(re.findall(rf"(?<![\w.]){re.escape(part)}(?![\w])", text)) > len(
        edit.splices
    )
    if not edit.splices:
        named = f"`{part}`"
    elif part not in text:
        named = "one part of it"
    elif part == text or (
        len(part) > 45 and text.endswith(f" {part}") and text[: -len(part)] == "return "
    ):
        named = "the formula"
    elif is_ambiguous and within and within in text and len(within) < 45:
        named = f"the `{part}` in `{within}`"
    else:
        named = f"`{part}`"
    sentence = edit.kind.value.format(part=named)
    return sentence[0].upper() + sentence[1:]
