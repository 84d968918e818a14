"""Keep the pictures one notch either side of a slider in the browser, ready for an arrow key.

After a key press, Chromium draws the screen once before it reads any message. So a picture that
comes from Python is at least one refresh late, however quickly it was made.
"""

import ipywidgets as widgets

from .cells import close

MOST_NOTCHES = 600  # each notch adds to two messages a move
HAS_STACK = hasattr(widgets, "Stack")  # ipywidgets 7 has none, so there every move waits for Python


class Neighbours:
    """A stack with a page for each notch. The slider turns the pages, without Python."""

    def __init__(self, current: widgets.HTML) -> None:
        self.current, self.below, self.above = current, widgets.HTML(), widgets.HTML()
        self.widget = widgets.Stack([current], selected_index=0) if HAS_STACK else current
        self.link: widgets.Widget | None = None

    def can_follow(self, slider: widgets.IntSlider) -> bool:
        return HAS_STACK and slider.max < MOST_NOTCHES

    def offer(self, slider: widgets.IntSlider, below: str, above: str) -> None:
        self.below.value, self.above.value = below, above
        if self.link:
            return
        # A jump of several notches shows the neighbour on its side, until Python has answered.
        lower, higher = [self.below] * slider.value, [self.above] * (slider.max - slider.value)
        with self.widget.hold_sync():
            self.widget.children = [*lower, self.current, *higher]
            self.widget.selected_index = slider.value
        self.link = widgets.jsdlink((slider, "value"), (self.widget, "selected_index"))

    def withdraw(self) -> None:
        if not self.link:
            return
        self.link.close()
        self.link = None
        # Keep every page, because a page number may still be on its way from the browser.
        self.widget.children = [self.current] * len(self.widget.children)

    def close(self) -> None:
        self.withdraw()
        close(self.current, self.below, self.above)
