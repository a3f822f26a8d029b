"""A cell's one stream to the executor: the frames of core/base/Frame.h, on standard input.

The executor trusts nothing that is said here. The other end of the calls is core/sandbox/CellRpc.cpp.
"""
import itertools
import json
import os
import queue
import struct
import threading
from collections.abc import Callable, Iterator
from typing import Any

STREAM = 0
CHUNK_BYTES = 1 << 20
MAX_OPEN_CALLS = 64
LENGTHS = struct.Struct(">II")

Json = dict[str, Any]

_sending = threading.Lock()
_room = threading.Semaphore(MAX_OPEN_CALLS)
_ids = itertools.count(1)
_answers: dict[int, queue.SimpleQueue[tuple[Json, bytes]]] = {}


def send(op: str, body: bytes = b"", /, **fields: object) -> None:
    header = json.dumps({**fields, "op": op}).encode()
    rest = memoryview(LENGTHS.pack(len(header), len(body)) + header + body)
    with _sending:
        while rest:
            rest = rest[os.write(STREAM, rest):]


def listen(take: Callable[[Json, bytes], None]) -> None:
    """Reads until the stream ends, which ends the cell. `take` gets all but answers, and must not wait."""
    stream = open(STREAM, "rb", closefd=False)
    while len(prefix := stream.read(LENGTHS.size)) == LENGTHS.size:
        header_size, body_size = LENGTHS.unpack(prefix)
        header, body = json.loads(stream.read(header_size)), stream.read(body_size)
        if header["op"] == "answer":
            _answers[header["id"]].put((header, body))
        else:
            take(header, body)
    os._exit(1)


class Call:
    """One call to the executor. It has been answered once it is entered."""

    def __init__(self, fields: Json, body: bytes = b"") -> None:
        self._id = next(_ids)
        self._fields, self._body = fields, body

    def __enter__(self) -> "Call":
        _room.acquire()
        _answers[self._id] = queue.SimpleQueue()
        send("call", self._body, **{**self._fields, "id": self._id})
        self.answer, self._first = _answers[self._id].get()
        self._left = self.answer.get("size", 0) - len(self._first)
        return self

    def __exit__(self, *_: object) -> None:
        if self._left > 0:
            send("drop", id=self._id)
        del _answers[self._id]
        _room.release()

    def pieces(self) -> Iterator[bytes]:
        yield self._first
        while self._left > 0:
            send("more", id=self._id)
            _, piece = _answers[self._id].get()
            self._left -= len(piece)
            yield piece
