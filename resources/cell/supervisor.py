"""The first process of a code cell: runs one command, then hands over the files that it left in outputs/.

The executor trusts nothing that it says. As process 1 it cannot be signalled from inside the cell, and the cell
ends when it does.
"""
import os
import queue
import select
import signal
import socket
import stat
import threading
from collections.abc import Iterator

from cell_stream import CHUNK_BYTES, Json, listen, send

SHIM = ("127.0.0.1", 3128)
PROXY = f"http://{SHIM[0]}:{SHIM[1]}"

# A convenience for HTTP clients. There is no other way out, whatever they make of these.
TASK_VARIABLES = {
    **dict.fromkeys(["http_proxy", "https_proxy", "HTTP_PROXY", "HTTPS_PROXY"], PROXY),
    **dict.fromkeys(["SSL_CERT_FILE", "REQUESTS_CA_BUNDLE", "CURL_CA_BUNDLE", "NODE_EXTRA_CA_CERTS"],
                    "/cell/authority.pem"),
    "NODE_OPTIONS": "--require /cell/node_shim.js",
    "PYTHONPATH": "/cell",
}


def serve_shim(listener: socket.socket) -> None:
    select.select([listener], [], [])
    import cell_shim  # Slow, and most tasks never need it.
    cell_shim.serve(listener, {})


def start(command: list[str]) -> tuple[int, dict[int, str]]:
    """Returns the child's pid, and the name of each pipe that it prints to."""
    (out, child_out), (err, child_err) = os.pipe(), os.pipe()
    environment = os.environ | TASK_VARIABLES
    pid = os.posix_spawn(command[0], command, environment, setsigdef=[signal.SIGPIPE], file_actions=[
        (os.POSIX_SPAWN_OPEN, 0, os.devnull, os.O_RDONLY, 0),
        (os.POSIX_SPAWN_DUP2, child_out, 1),
        (os.POSIX_SPAWN_DUP2, child_err, 2)])
    os.close(child_out)
    os.close(child_err)
    return pid, {out: "stdout", err: "stderr"}


def forward(pipe: int, pipes: dict[int, str]) -> None:
    if printed := os.read(pipe, CHUNK_BYTES):
        send(pipes[pipe], printed)
    else:
        del pipes[pipe]


def reap(task: int) -> int | None:
    """Clears away ended processes, orphans too. Returns the task's exit code once it is among them."""
    while True:
        pid, status = os.waitpid(-1, os.WNOHANG)
        if pid == 0:
            return None
        if pid == task:
            code = os.waitstatus_to_exitcode(status)
            return code if code >= 0 else 128 - code


def end_everything_else() -> None:
    try:
        while True:
            os.kill(-1, signal.SIGKILL)
            os.wait()
    except (ProcessLookupError, ChildProcessError):
        pass


def run() -> int:
    woken, wake = os.pipe2(os.O_NONBLOCK | os.O_CLOEXEC)
    signal.set_wakeup_fd(wake, warn_on_full_buffer=False)
    signal.signal(signal.SIGCHLD, lambda *_: None)
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    orders: queue.SimpleQueue[Json] = queue.SimpleQueue()

    def take(order: Json) -> None:
        orders.put(order)
        os.write(wake, b"!")

    threading.Thread(target=listen, args=[take], daemon=True).start()
    threading.Thread(target=serve_shim, args=[socket.create_server(SHIM)], daemon=True).start()
    task, pipes = start(orders.get()["command"])
    while (code := reap(task)) is None:
        ready, _, _ = select.select([woken, *pipes], [], [])
        if not orders.empty():  # The only order that can follow is "stop".
            code = 128 + signal.SIGKILL
            break
        for pipe in ready:
            if pipe == woken:
                os.read(woken, CHUNK_BYTES)
            else:
                forward(pipe, pipes)
    end_everything_else()
    while pipes:
        forward(next(iter(pipes)), pipes)
    return code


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


def send_outputs() -> None:
    if os.path.islink("outputs") or not os.path.isdir("outputs"):
        return
    for path in output_paths("outputs"):
        send("file", name=os.fsencode(path.removeprefix("outputs/")).decode(errors="replace"))
        os.chmod(path, 0o600)
        with open(path, "rb") as file:
            while chunk := file.read(CHUNK_BYTES):
                send("data", chunk)


def main() -> None:
    send("ready")
    code = run()
    disk = os.statvfs(".")
    send("exit", code=code, disk=(disk.f_blocks - disk.f_bfree) * disk.f_bsize)
    send_outputs()
    send("done")
    os._exit(0)  # The other threads are still reading.


if __name__ == "__main__":
    main()
