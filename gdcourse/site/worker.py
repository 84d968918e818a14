"""The Python behind a lesson's page. It runs in the reader's browser, and answers in JSON.

Every request brings the texts that are on screen, so a worker can be ended and replaced.
"""

import json
from typing import Any

from gdlib.checks.feedback import Feedback, State
from gdlib.labs import Lab
from gdlib.labs.scene import Frame
from gdlib.labs.slices import SLICE
from gdlib.plots import Picture
from gdlib.running import FAILURES, Printed, execute, explain

from .. import stand_ins
from . import form
from .replay import Replay, Texts
from .script import Script

MOST_LINES = 40  # shown from the start of what a cell prints, and as many from its end
ON_A_PAGE = "kind", "name", "text", "options", "notch", "last_notch", "pace"  # of a control
Message = dict[str, Any]  # to or from the page


class Worker:
    def __init__(self, saved: bytes) -> None:
        self.script = Script.from_bytes(saved)
        self.labs: dict[str, tuple] = {}  # those in use, as make_lab gave them
        self.files = form.OwnFiles(self.labs)

    def answer(self, request: str) -> str:
        arguments = json.loads(request)
        calls: dict[str, Any] = {"run": self.run, "lab": self.show_lab, "files": self.files.answer}
        return json.dumps(calls[arguments.pop("call")](**arguments))

    def run(self, name: str, texts: Texts) -> Message:
        """Run a cell, and then its check if it has one."""
        self.script.forget(name)
        cell, replay = self.script.cells[name], Replay(self.script, stand_ins.new_names())
        own = replay.down_to(cell, texts)
        replay.catch_up(own)
        stand_ins.TOUCHED.clear()
        value, reply = None, Message(uses=replay.uses(own))
        with Printed(MOST_LINES) as printed:
            try:
                for placed in own:
                    value = replay.run(placed, replay.names)
                if isinstance(value, Picture):
                    reply["picture"] = value.html()
                elif not isinstance(value, Lab | None):
                    print(repr(value))
                said = execute(cell.check, replay.names)
            except FAILURES as error:
                said = Feedback(State.COULD_NOT_RUN, replay.trouble or explain(error))
        if said is not None:
            said = stand_ins.unless_stood_in(said) if cell.check else said
            reply |= {"state": said.state.value, "message": said.message}
        text = printed.text.replace(", dtype=int64", "")  # NumPy adds that only in a browser
        return reply | {"printed": text, "saved": self.files.saved()}

    def make_lab(self, name: str, texts: Texts) -> tuple[Lab | str, list[str]]:
        """The lab that this cell ends in, or why there is none; and the cells that it runs on."""
        if name == form.LAB:
            return self.files.form.lab or "The form has no fit to show.", []
        replay = Replay(self.script, stand_ins.new_names())
        own = replay.down_to(self.script.cells[name], texts)[-1:]
        replay.catch_up(own)
        try:
            # An error quotes the reader's own line, but not the build's wording of the lesson's.
            value = (execute if name in texts else eval)(own[0].statement.text, replay.names)
            lab = value if isinstance(value, Lab) else "Its cell must end in a lab, as it did."
        except FAILURES as error:
            lab = explain(error)
        return replay.trouble or lab, replay.uses(own)

    def show_lab(
        self, name: str, texts: Texts, stale: bool, settings: list, changes: list, dragging: bool
    ) -> Message:
        """Make the changes, and draw. `settings` is where the page had left the controls."""
        with Printed():
            is_new = stale or name not in self.labs
            if is_new:
                self.labs[name] = self.make_lab(name, texts)
            lab, uses = self.labs[name]
            if isinstance(lab, str):
                return {"stopped": lab, "uses": uses}
            for control, text in settings if is_new else []:  # it may lack the old lab's controls
                refusal_of({"name": control, "text": text}, lab)
            refusals = [refusal_of(change, lab) for change in changes]
            return view(lab, lab.frame(dragging, SLICE)) | {"refusals": refusals, "uses": uses}


def view(lab: Lab, frame: Frame) -> Message:
    """All that a page shows of a lab. The build uses it too."""
    controls = [
        {key: getattr(control, key) for key in ON_A_PAGE if hasattr(control, key)}
        for control in lab.controls.values()
    ]
    state = {"controls": controls, "step": lab.step.name, "settings": list(lab.settings.items())}
    return vars(frame) | state


def refusal_of(change: Message, lab: Lab) -> str:
    """Make a change to a lab, or say why not."""
    controls: dict[str, Any] = lab.controls
    try:
        match change:
            case {"reset": True}:
                lab.reset()
            case {"panel": panel, "across": across, "up": up}:
                lab.drag(panel, across, up)
            case {"name": name, "text": text}:
                lab.set(name, text)
            case {"name": name, "notch": notch} if name in controls:
                slider = controls[name]  # the page may be a frame behind on its number of notches
                lab.set(name, slider.notches[min(notch, slider.last_notch)])
    except ValueError as error:
        return str(error)
    return ""
