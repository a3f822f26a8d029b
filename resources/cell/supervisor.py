"""The first process of a code cell: runs one script or keeps a session, then hands over the files in outputs/.

The executor trusts nothing that it says. As process 1 it cannot be signalled from inside the cell, except under
gVisor, and the cell ends when it does.
"""
import contextlib
import os
import signal
import socket
import stat
import sys
import threading
from collections.abc import Callable, Iterator

from cell_loop import Loop, Printer, end_everything_else, spawn
from cell_stream import CHUNK_BYTES, Json, listen, send

SHIM = ("127.0.0.1", 3128)
PROXY = f"http://{SHIM[0]}:{SHIM[1]}"

# A convenience for HTTP clients. There is no other way out, whatever they make of these.
TASK_ENVIRONMENT = {
    **os.environ,
    **dict.fromkeys(["http_proxy", "https_proxy", "HTTP_PROXY", "HTTPS_PROXY"], PROXY),
    **dict.fromkeys(["SSL_CERT_FILE", "REQUESTS_CA_BUNDLE", "CURL_CA_BUNDLE", "NODE_EXTRA_CA_CERTS"],
                    "/cell/authority.pem"),
    "NODE_OPTIONS": "--require /cell/node_shim.js",
    "PYTHONPATH": "/cell",
    "MATPLOTLIBRC": "/cell/matplotlibrc",
}


def offer_shim(loop: Loop) -> None:
    listener = socket.create_server(SHIM)

    def serve() -> None:
        import cell_shim  # Slow, and most tasks never need it.
        cell_shim.serve(listener, {})

    def start() -> None:
        del loop.readers[listener.fileno()]
        threading.Thread(target=serve, daemon=True).start()

    loop.readers[listener.fileno()] = start


class Ending:
    """How the work ended, and which files in outputs/ that may have touched."""

    def __init__(self) -> None:
        self.code = 0
        self.busy = False
        self.open: set[str] = set()
        self.recent: set[str] = set()
        self.doubts_about: Callable[[str], Json] = lambda _: {}


def supervise(keeps_session: bool) -> Ending:
    """Until the script ends, or the executor says to stop."""
    loop = Loop()
    codes: list[int] = []
    printer = Printer(loop, send)
    offer_shim(loop)
    if keeps_session:
        from cell_files import doubts_about, unfinished_outputs
        from cell_session import Session
        session = Session(loop, TASK_ENVIRONMENT)

    def take(order: Json, body: bytes) -> None:
        if order["op"] == "stop":
            codes.append(order["code"])
        elif order["op"] == "run":
            loop.children[spawn(order["command"], TASK_ENVIRONMENT, printer.ends)] = codes.append
        else:
            session.take(order, body)

    send("ready")
    threading.Thread(target=listen, args=[lambda *frame: loop.post(lambda: take(*frame))], daemon=True).start()
    while not codes:
        loop.turn()
    ending = Ending()
    if keeps_session:
        with contextlib.suppress(ProcessLookupError):
            os.kill(-1, signal.SIGSTOP)  # So that nothing opens a file between the look and the end.
        ending.busy, ending.open, ending.recent = session.is_busy(), unfinished_outputs(), session.recent_outputs()
        ending.doubts_about = doubts_about
    for path in sorted(ending.open):
        send("stderr", os.fsencode(path) + b" was still being written, so it may be cut short.\n")
    ending.code = codes[0] or int(bool(ending.open))
    end_everything_else()
    printer.drain()
    return ending


def output_paths(folder: str) -> Iterator[str]:
    os.chmod(folder, 0o700)
    for name in sorted(os.listdir(folder)):
        path = os.path.join(folder, name)
        mode = os.lstat(path).st_mode
        if stat.S_ISDIR(mode):
            yield from output_paths(path)
        elif stat.S_ISREG(mode):
            yield path
        else:
            send("stderr", os.fsencode(path) + b" was left out: it is not a regular file.\n")


def send_outputs(ending: Ending) -> None:
    if os.path.islink("outputs") or not os.path.isdir("outputs"):
        return
    for path in output_paths("outputs"):
        send("file", name=os.fsencode(path.removeprefix("outputs/")).decode(errors="replace"))
        os.chmod(path, 0o600)
        with open(path, "rb") as file:
            while chunk := file.read(CHUNK_BYTES):
                send("data", chunk)
        send("end", **{"open": path in ending.open, "recent": path in ending.recent, **ending.doubts_about(path)})


def main() -> None:
    if os.getpgrp() != os.getpid():
        os.setpgid(0, 0)  # Or a script's "kill 0" would end bubblewrap.
    ending = supervise("session" in sys.argv)
    disk = os.statvfs(".")
    send("exit", code=ending.code, busy=ending.busy, disk=(disk.f_blocks - disk.f_bfree) * disk.f_bsize)
    send_outputs(ending)
    send("done")
    os._exit(0)  # The other threads are still reading.


if __name__ == "__main__":
    main()
