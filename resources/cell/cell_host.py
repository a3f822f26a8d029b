"""Holds one cell in a virtual machine or a Pod: starts it, passes its frames on, and measures it.

The other end is core/sandbox/RemoteCell.cpp. Frames whose op begins with "host." are between those two. It decides
nothing: the executor says which command builds the cell's walls, and judges what is measured.
"""
import contextlib
import ctypes
import fcntl
import json
import os
import socket
import struct
import sys
import threading
import time
from collections.abc import Callable
from typing import Any, BinaryIO

Json = dict[str, Any]

LENGTHS = struct.Struct(">II")
MAX_FRAME_BYTES = 64 << 20
KEEPER_ADDRESS = "\0countersign-keeper"
INPUT_HATCH = "/tmp"
CELL_USER = 1000
RNDADDENTROPY, RNDRESEEDCRNG = 0x40085203, 0x5207
PR_SET_DUMPABLE = 4
BRIEFEST_SECONDS, IDLE_SECONDS = 0.02, 0.5

_sending = threading.Lock()


def read_frame(stream: BinaryIO) -> tuple[bytes, bytes]:
    header_size, body_size = LENGTHS.unpack(stream.read(LENGTHS.size))
    if header_size + body_size > MAX_FRAME_BYTES:
        raise ValueError("A frame is too large.")
    return stream.read(header_size), stream.read(body_size)


def write_frame(descriptor: int, header: bytes, body: bytes) -> None:
    rest = memoryview(LENGTHS.pack(len(header), len(body)) + header + body)
    while rest:
        rest = rest[os.write(descriptor, rest):]


def send(header: bytes, body: bytes = b"") -> None:
    with _sending:
        write_frame(1, header, body)


def tell(op: str, body: bytes = b"", **fields: object) -> None:
    send(json.dumps({"op": "host." + op, **fields}).encode(), body)


def start_thread(work: Callable[[], None]) -> None:
    """When any of them ends, so does the cell. None may fail and leave it unwatched."""
    def run() -> None:
        try:
            work()
        except Exception as error:
            tell("ended", repr(error).encode())
        finally:
            os._exit(0)

    threading.Thread(target=run).start()


def kibibytes_in(path: str, *fields: str) -> int | None:
    with contextlib.suppress(OSError, IndexError), open(path) as file:
        text = file.read()
        return sum(int(text.split(f"\n{field}:", 1)[1].split(None, 1)[0]) for field in fields)
    return None


def resident_bytes(process: str) -> int:
    found = kibibytes_in(process + "/status", "RssAnon", "VmPTE") or kibibytes_in(process + "/status", "VmRSS")
    if found is None:  # Its first thread has ended, and the others run on.
        with contextlib.suppress(OSError):
            threads = os.listdir(process + "/task")
            found = max((kibibytes_in(f"{process}/task/{each}/status", "RssAnon", "VmPTE") or 0 for each in threads),
                        default=0)  # The list of one that has just gone is empty.
    return (found or 0) << 10


def proportional_bytes(process: str) -> int:
    """Slower, but counts a page that forked processes share only once."""
    return (kibibytes_in(process + "/smaps_rollup", "Pss_Anon") or 0) << 10 or resident_bytes(process)


def used_in(folder: int) -> tuple[int, int]:
    """Bytes and files."""
    system = os.statvfs(folder)
    return (system.f_blocks - system.f_bfree) * system.f_bsize, system.f_files - system.f_ffree


class Gauge:
    """Measures as core/sandbox/Watchdog.cpp does. Nothing starts here after the cell, so all that is new is its own."""

    def __init__(self, first: int, earlier: set[str]) -> None:
        self._ours = earlier | {str(first)}
        self._first = f"/proc/{first}"
        self._scratch, self._shared = (os.open(f"{self._first}/root{path}", os.O_RDONLY)
                                       for path in ("/scratch", "/dev/shm"))

    def measure(self, memory_limit: int) -> dict[str, int]:
        tasks = [f"/proc/{name}" for name in os.listdir("/proc") if name.isdigit() and name not in self._ours
                 and not self._is_kernels(name)]
        everyone = [self._first, *tasks]
        shared, shared_files = used_in(self._shared)
        common = shared + (shared_files << 10)
        memory = common + sum(map(resident_bytes, everyone))
        if memory > memory_limit:
            memory = common + sum(map(proportional_bytes, everyone))
        disk, files = used_in(self._scratch)
        return {"processes": len(tasks), "memory": memory, "disk": disk, "files": files}

    @staticmethod
    def _is_kernels(name: str) -> bool:
        """One that has just gone counts as the kernel's too."""
        with contextlib.suppress(OSError):
            return os.stat(f"/proc/{name}").st_uid == 0 and b"\nUid:\t0\t" in open(f"/proc/{name}/status", "rb").read()
        return True


class Host:
    def __init__(self) -> None:
        self._files: list[int] = []
        self._ours, self._theirs = socket.socketpair()
        self._limits: dict[str, int] = {}  # Empty once they have been passed, until there are new ones.
        self._heard = time.monotonic()
        self._stirred = threading.Event()

    def serve(self) -> None:
        stream = open(0, "rb", closefd=False)
        while stream.peek(1):
            header, body = read_frame(stream)
            self._heard = time.monotonic()
            order = json.loads(header)
            if order["op"].startswith("host."):
                getattr(self, "on_" + order["op"].removeprefix("host."))(order, body)
            else:
                with contextlib.suppress(OSError):  # Its end is told by the thread that reads it.
                    write_frame(self._ours.fileno(), header, body)
                self._stirred.set()

    def on_ping(self, _: Json, __: bytes) -> None:
        tell("pong")

    def on_limits(self, order: Json, _: bytes) -> None:
        self._limits = order["limits"]

    def on_file(self, _: Json, content: bytes) -> None:
        file = os.memfd_create("file")
        os.pwrite(file, content, 0)
        self._files.append(file)

    def on_input(self, order: Json, piece: bytes) -> None:
        path = os.path.join(INPUT_HATCH, order["name"])
        os.makedirs(os.path.dirname(path), exist_ok=True)
        with open(path, "ab") as file:
            file.write(piece)
        if order["last"]:
            os.chmod(path, 0o444)

    def on_start(self, order: Json, entropy: bytes) -> None:
        if sys.argv[1] == "machine":
            prepare_machine(order["time"], entropy)
        ctypes.CDLL(None).prctl(PR_SET_DUMPABLE, 0, 0, 0, 0)
        (info, their_info), (errors, their_errors) = os.pipe(), os.pipe()
        given = {0: self._theirs.detach(), 1: their_errors, 2: their_errors,
                 **dict(enumerate([their_info, *self._files], order["first_descriptor"]))}
        command = ["/usr/bin/choom", "-n", "1000", "--", "/usr/bin/nice", *order["command"]]
        earlier = set(os.listdir("/proc"))
        no_variables: dict[str, str] = {}
        earlier.add(str(os.posix_spawn(command[0], command, no_variables, setsid=True, file_actions=[
            (os.POSIX_SPAWN_DUP2, file, number) for number, file in given.items()])))
        for file in set(given.values()):
            os.close(file)
        start_thread(lambda: self._follow(info, errors, earlier))
        if patience := order["patience"]:
            start_thread(lambda: self._outlast_silence(patience))

    def _outlast_silence(self, patience: float) -> None:
        while (left := self._heard + patience - time.monotonic()) > 0:
            time.sleep(left)

    def _follow(self, info: int, errors: int, earlier: set[str]) -> None:
        stream = self._ours.makefile("rb")
        if not stream.peek(1):
            tell("ended", os.read(errors, 2048))
            return
        first = json.loads(os.read(info, 4096))["child-pid"]
        if os.stat(f"/proc/{first}/ns/net").st_ino == os.stat("/proc/thread-self/ns/net").st_ino:
            raise OSError("The cell has no network namespace of its own.")
        gauge = Gauge(first, earlier)
        start_thread(lambda: self._watch(gauge))
        with contextlib.suppress(ConnectionError):
            while stream.peek(1):
                send(*read_frame(stream))
        tell("ended")

    def _watch(self, gauge: Gauge) -> None:
        interval = BRIEFEST_SECONDS
        last: dict[str, int] = {}
        while True:
            began = time.monotonic()
            if limits := self._limits:
                usage = gauge.measure(limits["memory"])
                if any(usage[name] > most for name, most in limits.items()):
                    limits.clear()
                    tell("usage", b"", **usage)
                interval, last = min(interval * 1.25, IDLE_SECONDS) if usage == last else BRIEFEST_SECONDS, usage
            # However slow the machine, measuring takes a small part of it.
            time.sleep(max(BRIEFEST_SECONDS, 8 * (time.monotonic() - began)))
            if self._stirred.wait(interval - BRIEFEST_SECONDS):
                self._stirred.clear()
                interval = BRIEFEST_SECONDS


def prepare_machine(now: float, entropy: bytes) -> None:
    """A new machine has had no time to gather randomness of its own."""
    with open("/dev/urandom", "wb") as pool:
        fcntl.ioctl(pool, RNDADDENTROPY, struct.pack("ii", 8 * len(entropy), len(entropy)) + entropy)
        fcntl.ioctl(pool, RNDRESEEDCRNG)
    time.clock_settime(time.CLOCK_REALTIME, now)
    os.setgid(CELL_USER)
    os.setuid(CELL_USER)


def meet_keeper() -> None:
    """The Pod ends when this process lets go."""
    keeper = socket.socket(socket.AF_UNIX)
    for _ in range(500):
        if keeper.connect_ex(KEEPER_ADDRESS) == 0:
            keeper.detach()
            return
        time.sleep(0.01)
    sys.exit("This Pod has been used before.")


def main() -> None:
    if sys.argv[1] == "pod":
        meet_keeper()
    tell("hello")
    start_thread(Host().serve)
    threading.Event().wait()


if __name__ == "__main__":
    main()
