"""The first process of a code cell: runs one command, then hands over the files that it left in outputs/.

It speaks the frames of core/base/Frame.h on standard input. The executor trusts nothing that it says. As
process 1 it cannot be signalled from inside the cell, and the cell ends when it does.
"""
import json
import os
import select
import signal
import stat
import struct
from collections.abc import Iterator

STREAM = 0
CHUNK_BYTES = 1 << 20
LENGTHS = struct.Struct(">II")


def send(op: str, body: bytes = b"", **fields: object) -> None:
    header = json.dumps({"op": op, **fields}).encode()
    rest = memoryview(LENGTHS.pack(len(header), len(body)) + header + body)
    while rest:
        rest = rest[os.write(STREAM, rest):]


def read_exactly(count: int) -> bytes:
    data = b""
    while len(data) < count:
        more = os.read(STREAM, count - len(data))
        if not more:
            raise SystemExit(1)
        data += more
    return data


def receive_command() -> list[str]:
    header_size, _ = LENGTHS.unpack(read_exactly(LENGTHS.size))
    return [str(word) for word in json.loads(read_exactly(header_size))["command"]]


def start(command: list[str]) -> tuple[int, dict[int, str]]:
    """Returns the child's pid, and the name of each pipe that it prints to."""
    (out, child_out), (err, child_err) = os.pipe(), os.pipe()
    pid = os.posix_spawn(command[0], command, os.environ, setsigdef=[signal.SIGPIPE], file_actions=[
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


def run(command: list[str]) -> int:
    woken, wake = os.pipe2(os.O_NONBLOCK | os.O_CLOEXEC)
    signal.set_wakeup_fd(wake, warn_on_full_buffer=False)
    signal.signal(signal.SIGCHLD, lambda *_: None)
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    task, pipes = start(command)
    while (code := reap(task)) is None:
        ready, _, _ = select.select([STREAM, woken, *pipes], [], [])
        if STREAM in ready:  # The only thing that the executor says now is "stop".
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
    code = run(receive_command())
    disk = os.statvfs(".")
    send("exit", code=code, disk=(disk.f_blocks - disk.f_bfree) * disk.f_bsize)
    send_outputs()
    send("done")


if __name__ == "__main__":
    main()
