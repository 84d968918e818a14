"""What a recipe hands to a lab, and what the lab hands to a view."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from functools import cached_property
from html import escape

from ..plots import GREY, Mark, Marks, Panel, line_through, markup
from ..training import Run
from .controls import Slider

TRACE = line_through([], GREY, 2, "previous run", opacity=0.45)

# A run, or the run so far after each slice of work. It has a verdict once it has ended.
Work = Run | Iterator[Run]


@dataclass
class Scene:
    """What a lab shows until a control that `redraws` is changed."""

    panels: list[Panel]
    solve: Callable[[], Work]  # with the values that the controls have now
    numbers: Callable[[Run, int], list[str]]  # for a run, at a step
    alt: str
    starts: list[Slider] = field(default_factory=list)
    limit: float | None = None  # the largest stable rate
    # What advice may try besides the rate and run length, as in Reach. None means no advice.
    changes: Callable[[], dict] | None = dict

    @cached_property
    def backdrop(self) -> str:
        return markup.keyed(self.panels, *[] if self.panels[-1].is_bare else [TRACE])


@dataclass
class Frame:
    """All that a view shows. Every string is HTML, except `limit`."""

    backdrop: str
    marks: list[str]
    numbers: str
    verdict: str
    limit: str
    unfinished: bool  # the run, or its advice, is still being worked out

    def html(self) -> str:
        layers = iter(self.marks)
        panels = re.sub('(?<=<div class="gdlib-marks">)', lambda _: next(layers), self.backdrop)
        return panels + words_html(self.numbers, self.verdict)


def faint(marks: Marks) -> Marks:
    """What stays of these marks behind the next run."""
    traced = [mark for mark in marks if isinstance(mark, Mark) and mark.traced]
    return [replace(TRACE, points=mark.points, name="") for mark in traced]


def numbers_html(parts: list[str]) -> str:
    return " ".join(f"<span>{escape(part)}</span>" for part in parts)


def verdict_html(text: str) -> str:
    """Each line's first sentence is bold, and what stands in backticks is code."""
    bold = re.sub(r"(?m)^(`.*?`|.)+?(\. |$)", r"<b>\g<0></b>", escape(text))
    return re.sub("`(.+?)`", r"<code>\1</code>", bold).replace("\n", "<br>")


def words_html(numbers: str, verdict: str) -> str:
    return (
        f'<p class="gdlib-numbers">{numbers}</p>'
        f'<p class="gdlib-verdict" role="status">{verdict}</p>'
    )
