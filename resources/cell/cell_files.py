"""A session's orders about files. They see the cell as its code does, from the working folder."""
import contextlib
import errno
import itertools
import os
import stat

from cell_stream import CHUNK_BYTES, Json, send

MAX_ENTRIES = 10_000
MAX_OUTPUTS = 1000
MAX_COPIES = 100

Version = tuple[str, int, int]  # An output's path, size and time.

_arriving: set[str] = set()  # Files of which the requester has sent only some pieces.
_left_by_failure: dict[Version, bool] = {}  # Each with whether it was open when its job was stopped.
_closed: set[Version] = set()  # At the last look.
_copied: set[Version] = set()  # Those of them that the executor has.


def open_regular(path: str, flags: int) -> int:
    """A pipe or a device might never answer."""
    descriptor = os.open(path, flags | os.O_NONBLOCK, 0o644)
    if not stat.S_ISREG(mode := os.fstat(descriptor).st_mode):
        os.close(descriptor)
        raise ValueError("It is a folder" if stat.S_ISDIR(mode) else "It is not a regular file")
    return descriptor


def write(path: str, offset: int, size: int, piece: bytes) -> None:
    """One that would not fit is refused, since a full disk ends the session."""
    disk = os.statvfs(".")
    freed = os.path.getsize(path) if offset == 0 and os.path.isfile(path) else 0
    if max(size - offset, len(piece)) > disk.f_bavail * disk.f_bsize + freed - (72 << 10):
        raise OSError(errno.ENOSPC, "It does not fit within the task's disk limit")
    os.makedirs(os.path.dirname(path) or ".", exist_ok=True)
    with open(open_regular(path, os.O_WRONLY | (0 if offset else os.O_CREAT | os.O_TRUNC)), "wb") as file:
        file.seek(offset)
        file.write(piece)
    (_arriving.add if offset + len(piece) < size else _arriving.discard)(os.path.realpath(path))


def read(path: str, offset: int) -> tuple[Json, bytes]:
    with open(open_regular(path, os.O_RDONLY), "rb") as file:
        file.seek(offset)
        return {"size": os.fstat(file.fileno()).st_size, **doubts_about(path)}, file.read(CHUNK_BYTES)


def take(path: str, offset: int, version: str) -> tuple[Json, bytes]:
    """A piece of a file that is being handed in. `version` is what came with the piece before, if any did."""
    def version_now() -> str:
        status = os.stat(path)
        return f"{status.st_ino} {status.st_size} {status.st_mtime_ns}"

    version = version or version_now()
    fields, piece = read(path, offset)
    if (len(piece) < CHUNK_BYTES and os.path.realpath(path) in unfinished_files()) or version_now() != version:
        raise ValueError("It is still being written. Close it, or let its command end, and submit it again")
    return {**fields, "version": version}, piece


def entries(path: str) -> Json:
    found = sorted(os.scandir(os.fsencode(path)), key=lambda entry: entry.name)
    return {"total": len(found),
            "entries": [{"name": entry.name.decode(errors="replace"), "folder": entry.is_dir(),
                         "size": entry.stat().st_size if entry.is_file() else 0} for entry in found[:MAX_ENTRIES]]}


def remove(path: str) -> None:
    if not stat.S_ISDIR(os.lstat(path).st_mode):
        os.remove(path)
    elif os.path.commonpath([os.getcwd(), os.path.realpath(path)]) == os.path.realpath(path):
        raise ValueError("The working folder cannot be removed")
    else:
        import shutil  # Late, as it would take memory in every idle session.
        shutil.rmtree(path)


def unfinished_files() -> set[str]:
    """Those that some process has open or mapped for writing, and may not have flushed, or that are half sent."""
    import glob
    found = set(_arriving)
    for link in glob.glob("/proc/[0-9]*/fd/*"):
        with contextlib.suppress(OSError), open(link.replace("/fd/", "/fdinfo/")) as about:
            if int(about.read().split("flags:")[1].split()[0], 8) & os.O_ACCMODE:
                found.add(os.readlink(link))
    for maps in glob.glob("/proc/[0-9]*/maps"):
        with contextlib.suppress(OSError), open(maps, "rb") as lines:
            shared = [line.split(maxsplit=5) for line in lines if b" rw-s " in line]
            found.update(os.fsdecode(fields[-1].removesuffix(b"\n")) for fields in shared)
    return found


def unfinished_outputs() -> set[str]:
    outputs = os.path.abspath("outputs") + "/"
    return {os.path.relpath(path) for path in unfinished_files() if path.startswith(outputs) and os.path.exists(path)}


def version_of(path: str) -> Version:
    status = os.lstat(path)
    return path, status.st_size, status.st_mtime_ns


def output_versions() -> set[Version]:
    """As far as the executor would take them."""
    versions = set()
    paths = (os.path.join(folder, name) for folder, _, names in os.walk("outputs") for name in names)
    for path in itertools.islice(paths, MAX_OUTPUTS):
        with contextlib.suppress(OSError):
            versions.add(version_of(path))
    return versions


def name_of(path: str) -> str:
    return os.fsencode(path.removeprefix("outputs/")).decode(errors="replace")


def send_copy(path: str, size: int) -> None:
    with open(open_regular(path, os.O_RDONLY | os.O_NOFOLLOW), "rb") as file:
        for offset in range(0, size or 1, CHUNK_BYTES):
            send("copy", file.read(CHUNK_BYTES), name=name_of(path), offset=offset)


def copy_outputs() -> None:
    """Brings the executor's copies of the closed outputs up to date. See core/executor/sessions/OutputCopies.h."""
    global _closed, _copied
    versions = set() if os.path.islink("outputs") else output_versions()
    if versions == _closed:
        return
    with contextlib.suppress(OSError):
        unfinished, disk = unfinished_outputs(), os.statvfs(".")
        _closed = {each for each in versions if each[0] not in unfinished}
        room = disk.f_blocks * disk.f_bsize  # Sparse and linked files can be far larger.
        whole: dict[Version, Json] = {}
        for version in sorted(_closed)[:MAX_COPIES]:
            path, size, _ = version
            if size > room:
                continue
            room -= size
            with contextlib.suppress(OSError, ValueError):
                if version not in _copied:
                    send_copy(path, size)
                if version_of(path) == version:  # Or a command in the background has changed it meanwhile.
                    whole[version] = {"name": name_of(path), **doubts_about(path)}
        if whole.keys() != _copied:
            _copied = set(whole)
            send("copy", closed=list(whole.values()))


class Writing:
    """What one job does to the outputs. An exception closes a file just as finishing it would."""

    def __init__(self) -> None:
        self._before = output_versions()
        self._open_when_stopped: set[str] = set()

    def changed(self) -> set[Version]:
        return output_versions() - self._before

    def note_stop(self) -> None:
        self._open_when_stopped |= unfinished_outputs()

    def note_end(self, code: int) -> None:
        if code or self._open_when_stopped:
            _left_by_failure.update({each: each[0] in self._open_when_stopped for each in self.changed()})
        copy_outputs()


def doubts_about(path: str) -> Json:
    """There are none once it has been written again."""
    was_open = _left_by_failure.get((os.path.relpath(path), *version_of(path)[1:]))
    return {} if was_open is None else {"open": True} if was_open else {"failed": True}


def carry_out(order: Json, body: bytes) -> tuple[Json, bytes]:
    path = order["path"]
    match order["action"]:
        case "read":
            return read(path, order["offset"])
        case "take":
            return take(path, order["offset"], order["version"])
        case "list":
            return entries(path), b""
        case "write":
            write(path, order["offset"], order["size"], body)
            copy_outputs()
        case "remove":
            remove(path)
            copy_outputs()
    return {}, b""
