"""What a cell's first process waits for: its pipes, its children, its timers and its other threads."""
import os
import queue
import select
import signal
import time
from collections.abc import Callable, Mapping

from cell_stream import CHUNK_BYTES

Work = Callable[[], None]
Sink = Callable[[str, bytes], None]


class Loop:
    def __init__(self) -> None:
        self.readers: dict[int, Work] = {}
        self.children: dict[int, Callable[[int], None]] = {}  # Each is told its exit code.
        self._timers: list[tuple[float, Work]] = []
        self._posted: queue.SimpleQueue[Work] = queue.SimpleQueue()
        self._woken, self._wake = os.pipe2(os.O_CLOEXEC)
        os.set_blocking(self._wake, False)
        self.readers[self._woken] = self._catch_up
        signal.set_wakeup_fd(self._wake, warn_on_full_buffer=False)
        signal.signal(signal.SIGCHLD, lambda *_: None)
        signal.signal(signal.SIGINT, signal.SIG_DFL)

    def post(self, work: Work) -> None:
        """From any thread."""
        self._posted.put(work)
        try:
            os.write(self._wake, b"!")
        except BlockingIOError:
            pass

    def after(self, seconds: float, work: Work) -> None:
        self._timers.append((time.monotonic() + seconds, work))

    def turn(self) -> None:
        patience = max(0, min(due for due, _ in self._timers) - time.monotonic()) if self._timers else None
        waiting = dict(self.readers)
        for ready in select.select(list(waiting), [], [], patience)[0]:
            if self.readers.get(ready) is waiting[ready]:  # Its number may have been closed and used again.
                waiting[ready]()
        for timer in [timer for timer in self._timers if timer[0] <= time.monotonic()]:
            self._timers.remove(timer)
            timer[1]()

    def _catch_up(self) -> None:
        os.read(self._woken, 4096)
        self._reap()
        while not self._posted.empty():
            self._posted.get()()

    def _reap(self) -> None:
        """Orphans too."""
        while True:
            try:
                pid, status = os.waitpid(-1, os.WNOHANG)
            except ChildProcessError:
                return
            if pid == 0:
                return
            code = os.waitstatus_to_exitcode(status)
            if ended := self.children.pop(pid, None):
                ended(code if code >= 0 else 128 - code)


class Printer:
    """A process's standard output and error. They are read for as long as anything holds their other ends."""

    def __init__(self, loop: Loop, sink: Sink) -> None:
        self._loop, self._sink = loop, sink
        self._names: dict[int, str] = {}
        self.ends = [self._add("stdout"), self._add("stderr")]

    def _add(self, name: str) -> int:
        ours, theirs = os.pipe()
        os.set_blocking(ours, False)
        self._names[ours] = name
        self._loop.readers[ours] = lambda: self._forward(ours)
        return theirs

    def _forward(self, pipe: int) -> None:
        try:
            printed = os.read(pipe, CHUNK_BYTES >> 4)
        except BlockingIOError:
            return
        if printed:
            self._sink(self._names[pipe], printed)
        else:
            del self._names[pipe], self._loop.readers[pipe]
            os.close(pipe)

    def drain(self) -> None:
        """Forwards what has been printed so far, though something may still be printing."""
        for _ in range(16):
            if not (ready := select.select(list(self._names), [], [], 0)[0]):
                return
            for pipe in ready:
                self._forward(pipe)


def spawn(command: list[str], environment: Mapping[str, str], descriptors: list[int]) -> int:
    """In a process group of its own, with nothing to read. The descriptors become 1, 2 and so on, and are closed."""
    try:
        return os.posix_spawn(command[0], command, environment, setpgroup=0, setsigdef=[signal.SIGPIPE], file_actions=[
            (os.POSIX_SPAWN_OPEN, 0, os.devnull, os.O_RDONLY, 0),
            *((os.POSIX_SPAWN_DUP2, each, number) for number, each in enumerate(descriptors, 1))])
    finally:
        for each in descriptors:
            os.close(each)


def end_everything_else() -> None:
    try:
        while True:
            os.kill(-1, signal.SIGKILL)
            os.wait()
    except (ProcessLookupError, ChildProcessError):
        pass
