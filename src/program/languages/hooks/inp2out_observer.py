"""Tells inp2out of each file that the program asks for. `os/observer.rs` is the other side.

It wraps functions, since an audit hook can neither lead a call to another file nor see `os.path.exists`.
"""

import builtins
import io
import os
import sys
import time

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

ADDRESS = os.environ.get("INP2OUT_OBSERVER", "")

if sys.platform == "win32":
    import _winapi
    import msvcrt

    PIPE_BUSY = 231

    class Channel:
        def __init__(self) -> None:
            use = _winapi.GENERIC_READ | _winapi.GENERIC_WRITE
            while True:
                try:
                    self.pipe = _winapi.CreateFile(ADDRESS, use, 0, 0, _winapi.OPEN_EXISTING, 0, 0)
                    return
                except OSError as error:
                    if error.winerror != PIPE_BUSY:
                        raise
                    time.sleep(0.001)

        def send(self, text: bytes) -> None:
            _winapi.WriteFile(self.pipe, text)

        def receive(self) -> bytes:
            try:
                return _winapi.ReadFile(self.pipe, 4096)[0]
            except BrokenPipeError:
                return b""

        def share(self, file: int) -> None:
            self.send(msvcrt.get_osfhandle(file).to_bytes(8, "little"))
            self.receive()

        def close(self) -> None:
            _winapi.CloseHandle(self.pipe)

else:
    import _socket

    class Channel:
        def __init__(self) -> None:
            self.socket = _socket.socket(_socket.AF_UNIX, _socket.SOCK_STREAM)
            self.socket.connect(ADDRESS)

        def send(self, text: bytes) -> None:
            self.socket.sendall(text)

        def receive(self) -> bytes:
            return self.socket.recv(4096)

        def share(self, file: int) -> None:
            self.socket.sendmsg([b"1"], [(_socket.SOL_SOCKET, _socket.SCM_RIGHTS, file.to_bytes(4, sys.byteorder))])

        def close(self) -> None:
            self.socket.close()


def encoded(name: "Any") -> bytes:
    # Before 3.6, `fsencode` is not UTF-8 on Windows.
    return os.fsdecode(name).encode("utf-8", "replace") if sys.platform == "win32" else os.fsencode(name)


def ask(verb: str, name: "Any") -> "tuple[Any, Channel | None]":
    """Returns the path to use, and a channel if inp2out waits for the file that is about to be opened."""
    try:
        written = encoded(name)
        folder = encoded(os.getcwd())
    except (OSError, TypeError, ValueError):
        return name, None
    if not written or b"\0" in written:
        return name, None
    channel = Channel()
    channel.send(verb.encode() + folder + b"\0" + written + b"\0")
    reply = b""
    while not reply.endswith(b"\0"):
        reply += channel.receive() or b"\0"
    other = reply[1:-1]
    if other:
        name = other.decode() if sys.platform == "win32" else os.fsdecode(other)
    if reply.startswith(b"1"):
        return name, channel
    channel.close()
    return name, None


def verb_of_mode(mode: "Any" = "r", *_: object, **options: object) -> str:
    # An opener calls `os.open` itself.
    if options.get("opener") or not isinstance(mode, str):
        return ""
    return "x" if "x" in mode else "w" if "r" not in mode else "u" if "+" in mode else "r"


def verb_of_flags(flags: int = 0, *_: object, **__: object) -> str:
    if flags & os.O_CREAT:
        return "x" if flags & os.O_EXCL else "w" if flags & (os.O_WRONLY | os.O_TRUNC | os.O_APPEND) else "c"
    return "o" if flags & os.O_WRONLY else "u" if flags & os.O_RDWR else "r"


class Observed:
    """Like a built-in function, and unlike one of Python, this does not become a method in a class."""

    def __init__(self, real: "Any", verb: "str | Callable[..., str]", keyword: str = "path") -> None:
        self.real = real
        self.verb = verb
        self.keyword = keyword
        self.__name__ = self.__qualname__ = real.__name__

    def __call__(self, *args: "Any", **options: "Any") -> object:
        if not args and self.keyword in options:
            args = (options.pop(self.keyword),)
        verb = self.verb if isinstance(self.verb, str) else self.verb(*args[1:], **options)
        channel = None
        if verb and all(options.get(name) is None for name in ("dir_fd", "src_dir_fd", "dst_dir_fd")):
            path, channel = ask(verb, args[0] if args else ".")
            if verb == "m" and len(args) > 1:
                args = (path, ask("t", args[1])[0]) + args[2:]
            elif args:
                args = (path,) + args[1:]
        try:
            result = self.real(*args, **options)
            if channel:
                channel.share(result if isinstance(result, int) else result.fileno())
        except Exception as error:
            # The trace is to end in the program's own line.
            error.__traceback__ = None
            raise
        finally:
            if channel:
                channel.close()
        return result


def moving(real: "Any") -> "Any":
    def move(old: "Any", new: "Any", **options: "Any") -> None:
        try:
            real(old, new, **options)
        except OSError as error:
            # The two names may have been on one disk, though the files in their place are not.
            is_across = error.errno == CROSSES_DISKS or getattr(error, "winerror", 0) == NOT_SAME_DEVICE
            if not is_across:
                raise
            with real_open(old, "rb") as source, real_open(new, "wb") as copy:
                copy.write(source.read())
            real_remove(old)

    return move


VERBS = {"p": "stat lstat access", "r": "listdir scandir", "d": "remove unlink", "e": "truncate", "k": "chmod utime"}
CROSSES_DISKS = 18
NOT_SAME_DEVICE = 17
real_open = io.open
real_remove = os.remove

if ADDRESS:
    vars(builtins)["open"] = vars(io)["open"] = Observed(io.open, verb_of_mode, "file")
    vars(os)["open"] = Observed(os.open, verb_of_flags)
    vars(os).update({name: Observed(moving(vars(os)[name]), "m") for name in ("rename", "replace")})
    for letter, names in VERBS.items():
        vars(os).update({name: Observed(vars(os)[name], letter) for name in names.split() if name in vars(os)})
    # On Windows these are built in, and do not go through `os.stat`.
    for test in "exists", "lexists", "isfile", "isdir":
        if isinstance(vars(os.path)[test], type(len)):
            vars(os.path)[test] = Observed(vars(os.path)[test], "p")
    ask("h", ".")
