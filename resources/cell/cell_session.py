"""A session: interpreters that keep their variables, and commands in the background.

It carries out the orders of core/executor/sessions. An order that runs something is a job. What a job prints
goes out in notes, and the order's reply says how it ended.
"""
import binascii
import json
import os
import signal
import socket
import struct
from collections.abc import Mapping

import cell_files
from cell_loop import Loop, Printer, spawn
from cell_stream import CHUNK_BYTES, Json, send

INTERRUPT_SECONDS = 2
MAX_UNCLAIMED_BYTES = 64 << 10
WARM_ADDRESS = "\0warm-kernel"
# For a spare that no Python could be forked into. It leaves no name behind.
WARMING = b"""exec('import io, pandas; repr(pandas.read_csv(io.StringIO("a,b\\\\\\\\nx,1")).groupby("a").sum())', {})"""
KERNELS = {"python": ["/usr/bin/python3", "/cell/kernel.py"],
           "shell": ["/bin/bash", "-c", 'eval "$(</cell/kernel.sh)"', "bash"],
           "javascript": ["/usr/bin/node", "/cell/kernel.js"]}
# pandas leaves out the columns that would not fit a terminal, and Debian has no command named python.
NOTEBOOK_ENVIRONMENT = {"MPLBACKEND": "module://kernel_figures", "COLUMNS": "240",
                        "BASH_FUNC_python%%": '() { python3 "$@"; }'}


def signal_group(pid: int, number: signal.Signals) -> None:
    try:
        os.killpg(pid, number)
    except ProcessLookupError:
        pass


class Kernel:
    """One interpreter. On its descriptor 3 it reads a job's id and code, each ended by a NUL, and writes lines of
    JSON: any figures, and then how the job ended."""

    def __init__(self, loop: Loop) -> None:
        self._loop = loop
        self._printer = Printer(loop, self._note)
        self._control, theirs = socket.socketpair()
        self._heard = bytearray()
        self._unsent = b""
        self._unclaimed: list[tuple[str, bytes]] = []  # Printed between jobs. The next one gets it.
        self.descriptors = [*self._printer.ends, theirs.detach()]
        self._told: dict[str, object] = {}
        self.pid = self.job = 0
        self.has_run = False
        self._writing: cell_files.Writing

    def adopt(self, pid: int) -> None:
        self.pid = pid
        self._control.setblocking(False)
        self._loop.children[pid] = self._ended
        self._loop.readers[self._control.fileno()] = self._listen

    def run(self, job: int, code: bytes, writing: cell_files.Writing, **told: object) -> None:
        self.job, self.has_run, self._writing, self._told = job, True, writing, told
        while self._unclaimed:
            self._note(*self._unclaimed.pop(0))
        self._unsent = b"%d\0%s\0" % (job, code)
        self._feed()

    def interrupt(self) -> None:
        job = self.job
        self._writing.note_stop()
        signal_group(self.pid, signal.SIGINT)
        self._loop.after(INTERRUPT_SECONDS, lambda: self.kill() if self.job == job else None)

    def kill(self) -> None:
        signal_group(self.pid, signal.SIGKILL)

    def _feed(self) -> None:
        """Without waiting, as one that is stuck must not hold up the session."""
        try:
            self._unsent = self._unsent[self._control.send(self._unsent):]
        except BlockingIOError:
            pass
        except OSError:
            return
        if self._unsent:
            self._loop.after(0.002, self._feed)

    def _note(self, kind: str, content: bytes) -> None:
        if self.job:
            send("note", content, id=self.job, kind=kind)
        elif sum(len(each) for _, each in self._unclaimed) < MAX_UNCLAIMED_BYTES and len(self._unclaimed) < 256:
            self._unclaimed.append((kind, content))

    def _listen(self) -> None:
        try:
            piece = self._control.recv(CHUNK_BYTES >> 4)
        except BlockingIOError:
            return
        except OSError:
            piece = b""
        if not piece:
            self._loop.readers.pop(self._control.fileno(), None)
        self._heard += piece
        while b"\n" in piece and (end := self._heard.find(b"\n")) >= 0:
            line, self._heard = self._heard[:end], self._heard[end + 1:]
            try:
                self._take(json.loads(line))
            except (ValueError, KeyError, TypeError):
                pass  # The job's own code wrote there.

    def _take(self, said: Json) -> None:
        if "figure" in said:
            self._note("figure", binascii.a2b_base64(said["figure"]))
        elif said["job"] == self.job:
            self._finish(said["code"], value=said.get("value", ""))

    def _finish(self, code: int, **fields: object) -> None:
        self._printer.drain()
        if job := self.job:
            self.job = 0
            self._writing.note_end(code)
            send("reply", id=job, code=code, **(self._told | fields))
            self.has_run &= self.pid != 0  # Its loss has now been told.

    def _ended(self, code: int) -> None:
        self.pid = 0
        self._listen()
        self._finish(code, lost_state=True)
        self._loop.readers.pop(self._control.fileno(), None)
        self._control.close()


class Session:
    def __init__(self, loop: Loop, environment: Mapping[str, str]) -> None:
        self._loop = loop
        self._environment = {**environment, **NOTEBOOK_ENVIRONMENT}
        self._kernels: dict[str, Kernel] = {}
        self._commands: dict[int, tuple[int, cell_files.Writing]] = {}  # Each job in the background, and its pid.
        self._latest = cell_files.Writing()
        self._door = socket.socket(socket.AF_UNIX)
        self._door.bind(WARM_ADDRESS)
        self._door.listen()
        loop.readers[self._door.fileno()] = self._admit_warm_kernel

    def _admit_warm_kernel(self) -> None:
        """It comes from fork_server.py, if at all, before the first order."""
        with self._door.accept()[0] as newcomer:
            kernel = self._kernels["python"] = Kernel(self._loop)
            socket.send_fds(newcomer, [json.dumps(self._environment).encode()], kernel.descriptors)
            kernel.adopt(struct.unpack("3i", newcomer.getsockopt(socket.SOL_SOCKET, socket.SO_PEERCRED, 12))[0])
        for each in kernel.descriptors:
            os.close(each)
        self._close_door()

    def _close_door(self) -> None:
        self._loop.readers.pop(self._door.fileno(), None)
        self._door.close()

    def is_busy(self) -> bool:
        return bool(self._commands) or any(kernel.job for kernel in self._kernels.values())

    def recent_outputs(self) -> set[str]:
        """Those that have changed since the latest job began."""
        return {path for path, _, _ in self._latest.changed()}

    def take(self, order: Json, body: bytes) -> None:
        self._close_door()
        if order["action"] in ("run", "start"):
            self._latest = cell_files.Writing()
        try:
            match order["action"]:
                case "run":
                    self._run(order, body)
                case "warm":
                    self._run(order | {"language": "python", "fresh": False}, WARMING)
                    self._kernels["python"].has_run = False
                case "start":
                    self._start(order["id"], body)
                case "interrupt":
                    self._interrupt(order["job"])
                    send("reply", id=order["id"])
                case _:
                    fields, content = cell_files.carry_out(order, body)
                    send("reply", content, id=order["id"], **fields)
        except (OSError, ValueError) as error:
            send("reply", id=order["id"], problem=getattr(error, "strerror", None) or str(error),
                 missing=isinstance(error, FileNotFoundError))

    def _run(self, order: Json, code: bytes) -> None:
        language = order["language"]
        kernel = self._kernels.get(language)
        lost_state = bool(kernel and kernel.has_run and not kernel.pid and not order["fresh"])
        if kernel and kernel.pid and kernel.has_run and order["fresh"]:
            kernel.kill()
            kernel = None
        if not (kernel and kernel.pid):
            kernel = Kernel(self._loop)
            kernel.adopt(spawn(KERNELS[language], self._environment, kernel.descriptors))
            self._kernels[language] = kernel
        kernel.run(order["id"], code, self._latest, lost_state=lost_state)

    def _start(self, job: int, command: bytes) -> None:
        printer = Printer(self._loop, lambda kind, content: send("note", content, id=job, kind=kind))

        def ended(code: int) -> None:
            self._commands.pop(job)[1].note_end(code)
            printer.drain()
            send("reply", id=job, code=code)

        pid = spawn(["/bin/bash", "-c", os.fsdecode(command)], self._environment, printer.ends)
        self._commands[job] = pid, self._latest
        self._loop.children[pid] = ended

    def _interrupt(self, job: int) -> None:
        if job in self._commands:
            pid, writing = self._commands[job]
            writing.note_stop()
            signal_group(pid, signal.SIGKILL)
        for kernel in self._kernels.values():
            if kernel.job == job:
                kernel.interrupt()
