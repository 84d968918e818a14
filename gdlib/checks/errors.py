"""Python's and NumPy's errors, in a beginner's words."""

import re
from difflib import get_close_matches
from traceback import walk_tb
from types import FrameType

from .budget import Endless
from .source import in_library, statement_at
from .wordings import WORDINGS

FROM_NUMPY = re.compile("mean|std|sqrt|exp|log|logaddexp|tanh|array|zeros|ones|dot|ravel|sign")


def own_frames(error: BaseException, file: str | None) -> list[tuple[FrameType, int]]:
    """Where the error passed through the learner's file, or else through any of the reader's."""
    frames = list(walk_tb(error.__traceback__))
    if file:
        return [(frame, line) for frame, line in frames if frame.f_code.co_filename == file]
    return [(frame, line) for frame, line in frames if not in_library(frame.f_globals)]


def line_of(error: BaseException, file: str | None) -> str | None:
    if isinstance(error, SyntaxError):
        return (error.text or "").strip() or None
    frames = reversed(own_frames(error, file))
    lines = (statement_at(frame.f_code.co_filename, number) for frame, number in frames)
    return next(filter(None, lines), None)


def in_words(error: BaseException, file: str | None) -> tuple[str, str]:
    """The name of the slip behind an error, and what to say about it."""
    if isinstance(error, Endless):
        return (
            "endless",
            "It was still going round after a great many steps, so it was stopped. What should "
            "make the loop end?",
        )
    if isinstance(error, SyntaxError):
        return "syntax", f"Python cannot read it: {error.msg.rstrip('.?')}."
    if lessons := misused_function(error, file):
        return "inputs", lessons
    slip, words = reason(error, file)
    kind = next(k.__name__ for k in type(error).__mro__ if k.__module__ == "builtins")
    stop = f"It stops with {'an' if kind[0] in 'AEIOU' else 'a'} {kind}"
    return slip, f"{stop}: {words}" if words else f"{stop}."


def misused_function(error: BaseException, file: str | None) -> str | None:
    """The error arose inside one of the lesson's functions, so its own words would only confuse."""
    frames = [frame for frame, _ in own_frames(error, None)]
    if not file or not frames or frames[-1].f_code.co_filename == file:
        return None
    code = next(
        (
            b.f_code
            for a, b in zip(frames, frames[1:], strict=False)
            if a.f_code.co_filename == file != b.f_code.co_filename
        ),
        None,
    )
    if code is None or isinstance(error, NameError | ImportError) or code.co_name == "<lambda>":
        return None
    name = code.co_qualname.removesuffix(".__init__")
    inputs = ", ".join(code.co_varnames[: code.co_argcount]).removeprefix("self, ")
    return f"`{name}` cannot use what it is given there. It takes ({inputs})."


def reason(error: BaseException, file: str | None) -> tuple[str, str]:
    if type(error) is NameError and error.name:
        return "name-never-set", unknown_name(error.name, own_frames(error, file))
    text = f"{type(error).__name__}: {error}"
    for pattern, slip, words in WORDINGS:
        if found := re.search(pattern, text):
            return slip, words.format(*found.groups())
    frames = [frame for frame, _ in walk_tb(error.__traceback__)]
    in_numpy = frames and str(frames[-1].f_globals.get("__name__")).startswith("numpy")
    if in_numpy or re.search("numpy|ufunc|dtype|operand| at 0x|\n", text) or len(text) > 400:
        return "error", "a function there cannot use what it is given."
    words = str(error)
    return "error", words + "." if words and words[-1] not in ".?!" else words


def unknown_name(name: str, frames: list[tuple[FrameType, int]]) -> str:
    words = f"`{name}` has not been given a value."
    code = frames[-1][0].f_code if frames else None
    if name in ("np", "numpy", "math", "random", "pd", "gdlib"):
        return f"`{name}` has not been imported. Has the lesson's first cell been run?"
    own = code.co_varnames if code else ()
    known = [*own, *(frames[-1][0].f_globals if frames else ()), "True", "False", "len", "range"]
    twin = [other for other in known if other.lower() == name.lower()]
    if not twin and FROM_NUMPY.fullmatch(name):
        return f"Python has no `{name}` of its own. NumPy's is `np.{name}`."
    if close := twin or get_close_matches(name, known, n=1, cutoff=0.75):
        return f"{words} Did you mean `{close[0]}`?"
    if code and code.co_argcount:
        return f"{words} The function's inputs are ({', '.join(own[: code.co_argcount])})."
    return words
