"""The proxy inside a cell. It ends TLS with a throwaway certificate, and hands whole requests to the gateway.

It decides nothing: the gateway checks each request for itself.
"""
import email.errors
import functools
import json
import os
import socket
import ssl
import tempfile
import threading
from collections.abc import Iterable
from http.server import BaseHTTPRequestHandler
from typing import Any

from cell_stream import Call, Json

CALLS_URL = "http://countersign.invalid/call"
MAX_BODY_BYTES = 1 << 20
MAX_CONNECTIONS = 128
IDLE_SECONDS = 60
TLS_HANDSHAKE = b"\x16"
# Python reads headers as a mail with no body, and so finds these in any multipart request.
BODY_DEFECTS = (email.errors.StartBoundaryNotFoundDefect, email.errors.MultipartInvariantViolationDefect)


@functools.lru_cache(maxsize=256)
def context_for(host: str) -> ssl.SSLContext:
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    with Call({"call": "certify", "host": host}) as call, tempfile.NamedTemporaryFile(dir="/dev/shm") as file:
        os.write(file.fileno(), b"".join(call.pieces()))
        context.load_cert_chain(file.name)

    def note_name(connection: Any, name: str | None, _: object) -> None:
        connection.server_name = name or ""
        if name and name != host:
            connection.context = context_for(name)

    context.sni_callback = note_name
    return context


class Handler(BaseHTTPRequestHandler):
    """One connection: from a client that knows it has a proxy, or from one that was sent here unawares."""

    protocol_version = "HTTP/1.1"
    timeout = IDLE_SECONDS

    def __init__(self, connection: socket.socket, tags: Json, tunnel: str = "") -> None:
        self.tags, self.tunnel = tags, tunnel
        super().__init__(connection, ("", 0), None)  # type: ignore[arg-type]

    def __getattr__(self, name: str) -> Any:
        if not name.startswith("do_"):
            raise AttributeError(name)
        return self.relay  # Whatever the method, the refusal is the gateway's to give and to record.

    def log_message(self, format: str, *args: object) -> None:
        pass

    def do_CONNECT(self) -> None:
        self.wfile.write(b"HTTP/1.1 200 OK\r\n\r\n")
        self.close_connection = True
        converse(self.connection, self.tags, self.path)

    def address(self) -> str:
        target = self.requestline.split()[1].encode("latin-1").decode(errors="replace")
        if not target.startswith("/"):
            return target
        scheme = "https" if isinstance(self.connection, ssl.SSLSocket) else "http"
        return f"{scheme}://{self.tunnel or self.headers.get('Host', '')}{target}"

    def read_body(self) -> bytes:
        """Where its end is unclear or too far off, the gateway will refuse it, and the connection is done."""
        lengths = set(self.headers.get_all("Content-Length", []))
        codings = [coding.lower() for coding in self.headers.get_all("Transfer-Encoding", [])]
        body = b""
        if codings == ["chunked"] and not lengths:
            while len(body) <= MAX_BODY_BYTES and (size := int(self.rfile.readline(100).split(b";")[0], 16)) > 0:
                body += self.rfile.read(min(size, MAX_BODY_BYTES + 1))
                self.rfile.readline(2)
            while len(body) <= MAX_BODY_BYTES and self.rfile.readline(1000).strip():
                pass
        elif len(lengths) == 1 and not codings and (length := lengths.pop().strip()).isdecimal():
            body = self.rfile.read(min(int(length), MAX_BODY_BYTES + 1))
        elif "Content-Length" in self.headers or codings:
            self.close_connection = True
        self.close_connection |= len(body) > MAX_BODY_BYTES
        return body

    def relay(self) -> None:
        url, body = self.address(), self.read_body()
        if url == CALLS_URL:
            self.relay_call(json.loads(body))
            return
        headers = self.headers.items()
        # Python stops at a malformed line. The gateway must hear of it.
        if not all(isinstance(defect, BODY_DEFECTS) for defect in self.headers.defects):
            headers.append(("", ""))
            self.close_connection = True
        fields = {"call": "fetch", "method": self.command, "url": url, "headers": headers,
                  "server_name": getattr(self.connection, "server_name", ""), **self.tags}
        with Call(fields, body) as call:
            if error := call.answer.get("error"):
                text = f"Countersign: {error['message']}\n".encode()
                self.reply(403 if call.answer["refused"] else 502, len(text), [text],
                           [("Content-Type", "text/plain; charset=utf-8"), ("X-Countersign-Error", error["code"])])
            else:
                value = call.answer["value"]
                self.reply(value["status"], call.answer["size"], call.pieces(), value["headers"])

    def relay_call(self, fields: Json) -> None:
        """For countersign.py. The reply is a line of JSON, and then any bytes."""
        with Call(fields) as call:
            line = json.dumps(call.answer).encode() + b"\n"
            self.reply(200, len(line) + call.answer.get("size", 0), [line], [])
            for piece in call.pieces():
                self.wfile.write(piece)

    def reply(self, status: int, size: int, pieces: Iterable[bytes], headers: list[tuple[str, str]]) -> None:
        has_body = self.command != "HEAD" and status not in (204, 304)
        self.send_response_only(status)
        for name, value in headers:
            self.send_header(name, value)
        if has_body:
            self.send_header("Content-Length", str(size))
        if self.close_connection:
            self.send_header("Connection", "close")
        self.end_headers()
        for piece in pieces if has_body else []:
            self.wfile.write(piece)


def converse(connection: socket.socket, tags: Json, tunnel: str = "") -> None:
    if not isinstance(connection, ssl.SSLSocket) and connection.recv(1, socket.MSG_PEEK) == TLS_HANDSHAKE:
        connection = context_for(tunnel.rpartition(":")[0]).wrap_socket(connection, server_side=True)
    with connection:
        Handler(connection, tags, tunnel)


def serve(listener: socket.socket, tags: Json) -> None:
    """Never returns. `tags` are added to each request."""
    room = threading.Semaphore(MAX_CONNECTIONS)

    def attend(connection: socket.socket) -> None:
        try:
            connection.settimeout(IDLE_SECONDS)
            connection.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            converse(connection, tags)
        except (OSError, ValueError, TypeError):
            pass  # The client hung up, or did not speak HTTP.
        finally:
            connection.close()
            room.release()

    while room.acquire():
        threading.Thread(target=attend, args=[listener.accept()[0]], daemon=True).start()
