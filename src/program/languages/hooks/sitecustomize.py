"""Ends the program when one of its threads fails, which Python would let pass with exit code 0.

It runs before every test, so it imports only what is built in or already loaded.
"""

import _thread
import atexit
import os
import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from threading import ExceptHookArgs
    from typing import Any

# A checker's verdicts are 1 and 2.
CRASHED = 70
# The program may redirect or close its own.
ERRORS = os.dup(2)
failing = _thread.allocate_lock()
# The exceptions of an executor's tasks that the program has not asked for, by their futures.
unseen = {}  # type: dict[object, BaseException]


def fail(name: object, error: BaseException) -> None:
    if isinstance(error, SystemExit) and error.code in (None, 0):
        return
    failing.acquire()
    code = CRASHED
    try:
        for stream in sys.stdout, sys.stderr:
            try:
                stream.flush()
            except (AttributeError, OSError, RuntimeError, ValueError):
                continue
        with open(ERRORS, "w", encoding="utf-8", errors="backslashreplace") as sys.stderr:
            if isinstance(error, SystemExit):
                code = (error.code % 256 or 1) if isinstance(error.code, int) else 1
                print("sys.exit(" + repr(error.code) + ") in thread", name, file=sys.stderr)
            else:
                print("Exception in thread", name, file=sys.stderr)
                sys.__excepthook__(type(error), error, error.__traceback__)
    finally:
        os._exit(code)


def excepthook(failure: "ExceptHookArgs") -> None:
    fail(getattr(failure.thread, "name", "?"), failure.exc_value or failure.exc_type())


def watching(start: "Callable[..., int]") -> "Callable[..., int]":
    def start_watched(function: "Callable[..., object]", *arguments: object) -> int:
        def watched(*args: object, **kwargs: object) -> None:
            try:
                function(*args, **kwargs)
            except BaseException as error:  # noqa: BLE001
                fail(_thread.get_ident(), error)

        return start(watched, *arguments)

    return start_watched


def watch_futures(future: "Any") -> None:
    set_exception = future.set_exception

    def remember(self: object, exception: BaseException) -> None:
        unseen[self] = exception
        set_exception(self, exception)

    def seeing(ask: "Callable[..., object]") -> "Callable[..., object]":
        def see(self: object, timeout: "float | None" = None) -> object:
            try:
                return ask(self, timeout)
            finally:
                unseen.pop(self, None)

        return see

    future.set_exception = remember
    future.result, future.exception = seeing(future.result), seeing(future.exception)


class ExecutorWatch:
    """Finds no module, but learns when an executor is imported."""

    @staticmethod
    def find_spec(name: str, *_: object) -> None:
        if name in ("concurrent.futures.thread", "concurrent.futures.process"):
            watch_futures(sys.modules["concurrent.futures"].Future)


@atexit.register
def finish() -> None:
    for error in list(unseen.values()):
        fail("of an executor", error)
    # A thread may be in the middle of its report.
    with failing:
        pass


# `threading` takes its hook from here when it is imported.
vars(_thread)["_excepthook"] = excepthook
vars(_thread).update(dict.fromkeys(["start_new_thread", "start_new"], watching(_thread.start_new_thread)))
if "threading" in sys.modules:
    vars(sys.modules["threading"])["excepthook"] = excepthook
sys.meta_path.insert(0, ExecutorWatch)

# The system may have a module of this name too.
sys.path[:] = [folder for folder in sys.path if folder != os.path.dirname(__file__)]
this = sys.modules.pop(__name__)
try:
    __import__(__name__)
except ImportError as error:
    if error.name != __name__:
        raise
finally:
    sys.modules.setdefault(__name__, this)
