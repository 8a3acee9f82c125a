"""Ends the program when one of its threads or tasks fails, which Python would let pass with exit code 0.

It also writes out what a solution or a generator leaves in the buffers of its files.
It runs before every test, so it imports only what is built in or already loaded.
"""

import _thread
import _weakref
import atexit
import builtins
import io
import os
import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from threading import ExceptHookArgs
    from typing import Any

# A checker's verdicts are 1 and 2.
CRASHED = 70
TERMINATED = -15
ROLE = os.environ.get("INP2OUT_ROLE")
PROCESS = os.getpid()
exit_at_once = os._exit
real_open: "Callable[..., Any]" = io.open
failing = _thread.allocate_lock()
# The failures that the program has not asked for, by their tasks.
unseen = {}  # type: dict[object, BaseException]
writers = {}  # type: dict[Callable[[], Any], None]


def flush(*files: "Any") -> None:
    for file in files:
        try:
            file.flush()
        except (AttributeError, OSError, RuntimeError, ValueError):
            continue


def fail(name: object, error: BaseException) -> None:
    if isinstance(error, SystemExit) and error.code in (None, 0):
        return
    failing.acquire()
    code = CRASHED
    try:
        flush(sys.stdout, sys.stderr)
        with io.TextIOWrapper(io.FileIO(errors, "w"), "utf-8", "backslashreplace") as sys.stderr:
            if isinstance(error, SystemExit):
                code = (error.code % 256 or 1) if isinstance(error.code, int) else 1
                print("sys.exit(" + repr(error.code) + ") in thread", name, file=sys.stderr)
            else:
                print("Exception in thread", name, file=sys.stderr)
                sys.__excepthook__(type(error), error, error.__traceback__)
    finally:
        exit_at_once(code)


def excepthook(failure: "ExceptHookArgs") -> None:
    fail(getattr(failure.thread, "name", "?"), failure.exc_value or failure.exc_type())


def watching(start: "Callable[..., int]") -> "Callable[..., int]":
    def start_watched(function: "Callable[..., object]", *arguments: object) -> int:
        def watched(*args: object, **kwargs: object) -> None:
            try:
                function(*args, **kwargs)
            except BaseException as error:  # noqa: BLE001
                fail(_thread.get_ident(), error)

        # `threading` reports by itself, and a further frame would count against its depth of recursion.
        return start(function if getattr(function, "__module__", "") == "threading" else watched, *arguments)

    return start_watched


def asking(ask: "Callable[..., object]") -> "Callable[..., object]":
    """A failure is seen once `ask` has raised it or returned it."""

    def see(self: object, *args: object, **kwargs: object) -> object:
        reply = None
        try:
            reply = ask(self, *args, **kwargs)
        except BaseException as error:
            reply = error
            raise
        finally:
            if unseen.get(self) is reply:
                unseen.pop(self, None)
        return reply

    return see


def watch_futures(module: "Any") -> None:
    future = module.Future
    set_exception = future.set_exception

    def remember(self: object, exception: BaseException) -> None:
        unseen[self] = exception
        set_exception(self, exception)

    future.set_exception = remember
    future.result = asking(future.result)
    future.exception = asking(future.exception)


def watch_pools(module: "Any") -> None:
    def remembering(store: "Callable[..., None]") -> "Callable[..., None]":
        def remember(self: object, index: int, result: "tuple[bool, Any]") -> None:
            if not result[0]:
                unseen.setdefault(self, result[1])
            store(self, index, result)

        return remember

    for kind in module.ApplyResult, module.MapResult, module.IMapIterator, module.IMapUnorderedIterator:
        kind._set = remembering(kind._set)
    # A pool that was never closed may print a trace as Python ends, though no task has failed.
    module.Pool.__del__ = lambda _: None
    module.ApplyResult.get = asking(module.ApplyResult.get)
    module.IMapIterator.next = module.IMapIterator.__next__ = asking(module.IMapIterator.next)


def watch_processes(module: "Any") -> None:
    process = module.BaseProcess
    join = process.join
    kill = getattr(process, "kill", None)
    exit_code = process.exitcode.fget

    def join_and_remember(self: "Any", timeout: "float | None" = None) -> None:
        join(self, timeout)
        code = exit_code(self)
        if code not in (None, 0, TERMINATED) and not hasattr(self, "_inp2out_expected"):
            unseen[self] = ChildProcessError(self.name + " ended with exit code " + str(code))

    def kill_and_expect(self: "Any") -> None:
        self._inp2out_expected = True
        if kill:
            kill(self)

    def see(self: "Any") -> object:
        code = exit_code(self)
        if code:
            self._inp2out_expected = True
            unseen.pop(self, None)
        return code

    process.join = join_and_remember
    process.kill = kill_and_expect
    process.exitcode = property(see)


WATCHERS = {
    "concurrent.futures._base": watch_futures,
    "multiprocessing.pool": watch_pools,
    "multiprocessing.process": watch_processes,
}


class TaskWatch:
    """Shows a module to its watcher, once the program has imported it."""

    @staticmethod
    def find_spec(name: str, path: "Any" = None, _: object = None) -> "Any":
        if name not in WATCHERS:
            return None
        spec = sys.modules["_frozen_importlib_external"].PathFinder.find_spec(name, path)
        if spec:
            load = spec.loader.exec_module

            def load_and_watch(module: "Any") -> None:
                load(module)
                if module.__name__ == name:
                    WATCHERS[name](module)

            spec.loader.exec_module = load_and_watch
        return spec


class Open:
    """Like the built-in `open`, and unlike a function, this does not become a method in a class."""

    __name__ = "open"

    def __call__(self, *args: "Any", **kwargs: "Any") -> object:
        file = real_open(*args, **kwargs)
        if file.writable():
            writers[_weakref.ref(file, writers.pop)] = None
        return file


class Library:
    """A script that has the name of a module, such as `queue.py`, does not hide that module."""

    @staticmethod
    def find_spec(name: str, path: "Any" = None, _: object = None) -> "Any":
        if path is None and sys.argv[:1] == [name + ".py"]:
            return sys.modules["_frozen_importlib_external"].PathFinder.find_spec(name, sys.path[1:])
        return None


def finish() -> None:
    for error in list(unseen.values()):
        fail("of a task", error)
    # A thread may be in the middle of its report.
    with failing:
        pass
    # The buffers of a forked process are copies of its parent's.
    if ROLE == "maker" and os.getpid() == PROCESS:
        flush(sys.stdout, sys.__stdout__, *(writer() for writer in list(writers)))


def finish_and_exit(status: int) -> None:
    finish()
    exit_at_once(status)


# A program that is judged runs as it does alone.
if ROLE in ("maker", "checker"):
    # The program may redirect or close its own.
    errors = os.dup(2)
    atexit.register(finish)
    vars(os)["_exit"] = finish_and_exit
    if sys.platform != "win32" and hasattr(os, "register_at_fork"):
        os.register_at_fork(after_in_child=unseen.clear)
    # `threading` takes its hook from here when it is imported.
    vars(_thread)["_excepthook"] = excepthook
    vars(_thread).update(dict.fromkeys(["start_new_thread", "start_new"], watching(_thread.start_new_thread)))
    if "threading" in sys.modules:
        vars(sys.modules["threading"])["excepthook"] = excepthook
    sys.meta_path.insert(0, TaskWatch)
if ROLE == "maker":
    vars(builtins)["open"] = vars(io)["open"] = Open()

# Nobody sits at the console to press a key.
if sys.platform == "win32":
    keyboard = vars(__import__("msvcrt"))
    keyboard.update(getch=lambda: b"\r", getche=lambda: b"\r", getwch=lambda: "\r", getwche=lambda: "\r")
    keyboard.update(kbhit=lambda: True)

# It comes after the finders of built-in modules.
if hasattr(sys, "argv"):
    sys.meta_path.insert(sys.meta_path.index(sys.modules["_frozen_importlib_external"].PathFinder), Library)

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
