"""The demo's own company, on loopback: a ticket service, an MCP server for its list of suppliers, and a mail server.

It prints the web's port and then mail's, and serves until its standard input closes. Mail is saved in inbox/.
"""
import itertools
import json
import socketserver
import sys
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Any

Json = dict[str, Any]

NUMBERS = itertools.count(4711)
TICKETS: dict[str, Json] = {}
TOOLS = [
    {"name": "find", "description": "Finds a supplier by its name.",
     "inputSchema": {"type": "object", "required": ["name"], "properties": {"name": {"type": "string"}}}},
    {"name": "schedule_review", "description": "Puts a review of a supplier in its buyer's calendar.",
     "inputSchema": {"type": "object", "required": ["supplier", "reason"],
                     "properties": {"supplier": {"type": "string"}, "reason": {"type": "string"},
                                    "within_days": {"type": "integer", "minimum": 1}}}},
]


def call_tool(name: str, arguments: Json) -> Json:
    if name == "find":
        found = {"id": "SUP-17", "name": arguments["name"], "buyer": "buying@demo.example"}
        return {"content": [{"type": "text", "text": json.dumps(found)}], "structuredContent": found}
    return {"content": [{"type": "text", "text": f"Review REV-{next(NUMBERS)} of {arguments['supplier']} is booked."}]}


def answer_mcp(method: str, params: Json) -> Json:
    if method == "initialize":
        return {"result": {"protocolVersion": "2025-06-18", "capabilities": {"tools": {}},
                           "serverInfo": {"name": "suppliers", "version": "1"}}}
    if method == "tools/list":
        return {"result": {"tools": TOOLS}}
    if method == "tools/call":
        return {"result": call_tool(params["name"], params["arguments"])}
    return {"error": {"code": -32601, "message": "There is no such method."}}


class Web(BaseHTTPRequestHandler):
    def do_POST(self) -> None:
        message = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        if self.path == "/tickets":
            key = f"PUR-{next(NUMBERS)}"
            TICKETS[f"/tickets/{key}"] = {**message, "key": key}
            self.answer(201, {"key": key})
        elif "id" in message:
            self.answer(200, {"jsonrpc": "2.0", "id": message["id"],
                              **answer_mcp(message["method"], message.get("params", {}))})
        else:
            self.answer(202, None)

    def do_GET(self) -> None:
        self.answer(200 if self.path in TICKETS else 404, TICKETS.get(self.path))

    def answer(self, status: int, content: Json | None) -> None:
        body = json.dumps(content).encode() if content else b""
        self.send_response(status)
        self.send_header("Content-Type", "application/json")
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, format: str, *args: object) -> None:
        pass


class Mail(socketserver.StreamRequestHandler):
    def handle(self) -> None:
        self.wfile.write(b"220 demo.example\r\n")
        for line in self.rfile:
            verb = line[:4].upper()
            self.wfile.write(self.take_mail() if verb == b"DATA" else b"221 Bye\r\n" if verb == b"QUIT"
                             else b"250 OK\r\n")

    def take_mail(self) -> bytes:
        self.wfile.write(b"354 Go on\r\n")
        lines = itertools.takewhile(lambda line: line != b".\r\n", self.rfile)
        name = f"mail-{next(NUMBERS)}.eml"
        Path(__file__).with_name("inbox").joinpath(name).write_bytes(b"".join(x.removeprefix(b".") for x in lines))
        return f"250 Saved as {name}\r\n".encode()


if __name__ == "__main__":
    mail = socketserver.ThreadingTCPServer(("127.0.0.1", 0), Mail)
    mail.daemon_threads = True
    servers = ThreadingHTTPServer(("127.0.0.1", 0), Web), mail
    for server in servers:
        threading.Thread(target=server.serve_forever, daemon=True).start()
    print(*(server.server_address[1] for server in servers), flush=True)
    sys.stdin.read()
