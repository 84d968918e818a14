"""What a function can do wrong in giving back its result, whatever the exercise."""

from ..running import Fault
from .attempt import Attempt
from .source import enclosing, end_of


def not_a_result(attempt: Attempt) -> Fault | None:
    """Results that are not numbers at all: a function, text or nothing."""
    program, results = attempt.program, attempt.results
    body = program[: end_of(program, 0)] if program else ()
    returns = [at for at, line in enumerate(body) if line.opens("return")]
    last = body[returns[-1]].quote if returns else None
    parts = [part for r in results for part in (r if type(r) in (list, tuple) else [r])]
    if any(map(callable, parts)):
        words = "A function is returned without being called. It needs round brackets after its "
        return Fault("not-called", f"{words}name, as in .mean().", last)
    if any(isinstance(part, str) for part in parts):
        return Fault("text", "That gives back text. Return the value itself, with no quotes.", last)
    if any(isinstance(result, set) for result in results):
        return Fault("curly-brackets", "Curly brackets do not make a list. Use square ones.", last)
    if all(part is not None for part in parts):
        return None
    is_in_a_block = returns and len(enclosing(body, returns[-1])) > 1
    if is_in_a_block or len({result is None for result in results}) > 1:
        words = (
            "For some inputs no `return` is reached, so your function gives back None. Every way "
            "through it must end in one."
        )
        return Fault("branch-without-return", words)
    printing = [line.quote for line in body if "print(" in line.text]
    if last and last != "return" and last not in printing:
        words = (
            "That gives back None. A helper with no `return` does so, and so does a call that "
            "works in place, such as `append` or `shuffle`."
        )
        return Fault("none-used", words, last)
    if attempt.printed.text:
        words = "Printing shows a value, but does not give it back. Your function must `return` it."
        return Fault("print-for-return", words, printing[-1] if printing else None)
    words = "Your function gives back None. It must end with `return`, and the result after that."
    return Fault("no-return", words, body[-1].quote if body else None)
