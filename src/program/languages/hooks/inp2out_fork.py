"""Leaves a copy of the interpreter behind, just before it turns to the script. Later runs are forked from that copy.

Each of them returns from this import, so Python itself runs the script as ever. `os/unix/forks.rs` is the other side.
"""

import os
import sys
import time

# Standard input, output and error, and the folder.
FILES = 4
INT_SIZE = 4


def fork_orphan(channel: int, details: str) -> bool:
    """True in the new process. It is announced only once the supervisor has adopted it."""
    between = os.fork()
    if between:
        os.waitpid(between, 0)
        os.write(channel, (details + "\n").encode())
        return False
    try:
        pid = os.fork()
        os.setpgid(pid, pid)
        if not pid:
            return True
        os.write(channel, str(pid).encode())
    except OSError:
        pass
    os._exit(0)


def is_own(file: int) -> bool:
    """A file that the shell handed down is common to all runs anyway. The listing's own is closed by now."""
    try:
        return not os.get_inheritable(file)
    except OSError:
        return False


def can_fork() -> bool:
    """A package may have started a thread or opened a file, which copies could not have for themselves."""
    has_files = any(is_own(int(name)) for name in os.listdir("/proc/self/fd"))
    is_alone = len(os.listdir("/proc/self/task")) == 1 and os.getpid() == os.getpgrp()
    # Since 3.7 a fork seeds `random` anew. No fork seeds NumPy.
    is_seeded_anew = hasattr(os, "register_at_fork") and "numpy" not in sys.modules
    return not has_files and is_alone and is_seeded_anew and sys.implementation.name == "cpython"


def serve(channel: int) -> None:
    try:
        if not can_fork():
            return
        import _socket

        with open("/proc/self/statm", "rb") as sizes:
            memory = int(sizes.read().split()[1]) * os.sysconf("SC_PAGE_SIZE")
    except (OSError, ImportError):
        return
    requests = _socket.socket(_socket.AF_UNIX, _socket.SOCK_STREAM, 0, channel)
    try:
        if not fork_orphan(channel, " " + str(int(time.process_time() * 1e9)) + " " + str(memory)):
            return
        # From here on the copy names no file, since no run's watcher is there to answer.
        for stream in range(3):
            os.dup2(channel, stream)
        while True:
            attached = requests.recvmsg(1, _socket.CMSG_SPACE(FILES * INT_SIZE))[1]
            if not attached:
                os._exit(0)
            files = memoryview(attached[0][2]).cast("i").tolist()
            is_run = fork_orphan(channel, "")
            if is_run:
                for stream in range(3):
                    os.dup2(files[stream], stream)
                os.fchdir(files[3])
            for file in files:
                os.close(file)
            if is_run:
                return
    except BaseException:  # noqa: BLE001
        # Only the first run may go on. Any other process would run the script without its test.
        if os.getpid() != FIRST:
            os._exit(1)
    finally:
        requests.detach()


FIRST = os.getpid()
if "INP2OUT_FORK" in os.environ:
    CHANNEL = int(os.environ.pop("INP2OUT_FORK"))
    serve(CHANNEL)
    os.close(CHANNEL)
