"""Runs the program that the executor sends first, so that no image needs building again when that changes.

Its argument is where it runs: "machine" or "pod". With "keep" it is a Pod's first process instead, which ends the Pod
when that program ends, or if none comes.
"""
import os
import socket
import struct
import sys

KEEPER_ADDRESS = "\0countersign-keeper"
UNCLAIMED_SECONDS = 120


def keep() -> None:
    with socket.socket(socket.AF_UNIX) as listener:
        listener.bind(KEEPER_ADDRESS)
        listener.listen()
        listener.settimeout(UNCLAIMED_SECONDS)
        host = listener.accept()[0]
    host.recv(1)


def load() -> None:
    hello = b'{"op": "host.hello"}'
    os.write(1, struct.pack(">II", len(hello), 0) + hello)
    stream = open(0, "rb", closefd=False)
    header_size, body_size = struct.unpack(">II", stream.read(8))
    program = stream.read(header_size + body_size)[header_size:]
    exec(compile(program, "cell_host.py", "exec"), {"__name__": "__main__"})


if __name__ == "__main__":
    keep() if sys.argv[1] == "keep" else load()
