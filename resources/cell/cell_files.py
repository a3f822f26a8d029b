"""A session's orders about files. They see the cell as its code does, from the working folder."""
import contextlib
import errno
import os
import stat

from cell_stream import CHUNK_BYTES, Json

MAX_ENTRIES = 10_000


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


def read(path: str, offset: int) -> tuple[Json, bytes]:
    with open(open_regular(path, os.O_RDONLY), "rb") as file:
        file.seek(offset)
        return {"size": os.fstat(file.fileno()).st_size}, file.read(CHUNK_BYTES)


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


def unfinished_outputs() -> list[str]:
    """Those that some process still has open for writing, and may not have flushed."""
    import glob
    found = set()
    for link in glob.glob("/proc/[0-9]*/fd/*"):
        with contextlib.suppress(OSError), open(link.replace("/fd/", "/fdinfo/")) as about:
            path = os.path.relpath(os.readlink(link))
            if path.startswith("outputs/") and int(about.read().split("flags:")[1].split()[0], 8) & os.O_ACCMODE:
                found.add(path)
    return sorted(found)


def carry_out(order: Json, body: bytes) -> tuple[Json, bytes]:
    path = order["path"]
    match order["action"]:
        case "read":
            return read(path, order["offset"])
        case "list":
            return entries(path), b""
        case "write":
            write(path, order["offset"], order["size"], body)
        case "remove":
            remove(path)
    return {}, b""
