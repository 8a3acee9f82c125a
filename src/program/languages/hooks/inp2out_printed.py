"""Ends a solution or a generator that prints an exception of Python's own, whatever its words are."""

import builtins
import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

# A shorter text, such as the key of a `KeyError`, may stand in an answer by chance.
SHORTEST_TEXT = 8
real_print = print


def is_own(error: BaseException) -> bool:
    """A program may carry its answer in an exception that it raises itself."""
    import opcode

    trace = error.__traceback__
    while trace and trace.tb_next:
        trace = trace.tb_next
    if not trace or trace.tb_frame.f_globals.get("__name__") != "__main__":
        return False
    return opcode.opname[trace.tb_frame.f_code.co_code[trace.tb_lasti]] == "RAISE_VARARGS"


def shows(value: object, error: BaseException) -> bool:
    return value is error or isinstance(value, str) and len(str(error)) >= SHORTEST_TEXT and str(error) in value


def watch(fail: "Callable[[str, BaseException], None]") -> None:
    class Print:
        """Like the built-in `print`, and unlike a function, this does not become a method in a class."""

        __name__ = "print"

        def __call__(self, *values: object, **options: "Any") -> None:
            real_print(*values, **options)
            error = sys.exc_info()[1]
            if error is not None and any(shows(value, error) for value in values) and not is_own(error):
                vars(builtins)["print"] = real_print
                fail("main, which caught it and printed it", error)

    vars(builtins)["print"] = Print()
