"""A site on loopback for Website.h. It prints its port, and serves a folder until its standard input closes."""
import contextlib
import hashlib
import itertools
import json
import mimetypes
import ssl
import subprocess
import sys
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from urllib.parse import parse_qs, unquote, urlsplit

SESSION = "session=7f3a9c1e5b2d48e6a0c4"
STATUSES = {"well": 201, "refuse": 422, "busy": 429, "crash": 500}


class Site(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def log_message(self, format, *args):
        pass

    def answer(self, status, body=b"", media_type="text/html; charset=utf-8", size=None, **headers):
        self.send_response(status)
        for name, value in {"Content-Type": media_type, "Content-Length": size or len(body), **headers}.items():
            self.send_header(name.replace("_", "-"), value)
        self.end_headers()
        if self.command != "HEAD":
            self.wfile.write(body)

    def serve(self):
        body = self.rfile.read(int(self.headers.get("Content-Length", 0))).decode()
        if len(body.encode()) < int(self.headers.get("Content-Length", 0)):
            return
        heard = json.dumps({"line": f"{self.command} {self.path}", "body": body,
                            "headers": {name.lower(): value for name, value in self.headers.items()}})
        with open("heard", "a") as log:
            log.write(heard + "\n")
        url = urlsplit(self.path)
        name = unquote(url.path).rsplit("/", 1)[-1]
        fields = {key: values[0] for key, values in parse_qs(body or url.query).items()}
        if name == "echo":
            self.answer(200, heard.encode(), "application/json", X_Heard=self.headers.get("Authorization", ""))
        elif name == "redirect":
            self.answer(302, Location=fields["to"])
        elif name == "login" and fields.get("password") == Path("password").read_text():
            self.answer(303, Location="account", Set_Cookie=f"{SESSION}; Path=/")
        elif name == "account" and SESSION in self.headers.get("Cookie", ""):
            self.answer(200, f"<h1>Your prices</h1><p>Logged in with {SESSION}".encode())
        elif name in ("login", "account"):
            self.answer(401, b"Log in first")
        elif name == "lines":
            self.answer(200, media_type=fields["type"], size=int(fields["mebibytes"]) << 20)
            for _ in range(int(fields["mebibytes"])):
                self.wfile.write(b"one,line,of,1234\n"[1:] * (1 << 16))
        elif name == "in" and body:
            self.receive(body.encode(), url.path.split("/")[-2])
        elif name == "act":
            self.act(Path("manner").read_text() if Path("manner").exists() else "well")
        elif name == "silence":
            threading.Event().wait()
        else:
            self.serve_file(Path("files", name))

    def receive(self, body, ending):
        Path("files", hashlib.sha256(body).hexdigest()).write_bytes(body)
        if ending.isdigit():
            self.answer(int(ending), Location="/moved")
        elif ending == "silent":
            threading.Event().wait()
        self.close_connection = True

    def act(self, manner):
        self.close_connection = True
        if manner in STATUSES:
            self.answer(STATUSES[manner], b'{"key": "PUR-4711"}', "application/json")
        elif manner == "silent":
            threading.Event().wait()
        elif manner == "malformed":
            self.wfile.write(b"\x01\x02 Who knows\r\n\r\n")
        elif manner != "hangup":
            with contextlib.suppress(OSError):
                self.wfile.write(b'HTTP/1.1 200 OK\r\nContent-Type: application/json\r\n\r\n{"key": "')
                for _ in range(300) if manner == "oversized" else itertools.count():
                    self.wfile.write(b"a" * (1 if manner == "slow" else 1 << 16))
                    time.sleep(0.05 if manner == "slow" else 0)
                self.wfile.write(b'"}')

    def serve_file(self, path):
        if (raw := Path(f"{path}.raw")).is_file():
            self.wfile.write(raw.read_bytes())
            self.close_connection = True
        elif path.is_file():
            self.answer(200, path.read_bytes(), mimetypes.guess_type(path)[0] or "application/octet-stream")
        else:
            self.answer(404, b"Not found")

    do_GET = do_HEAD = do_POST = do_PUT = do_PATCH = do_DELETE = do_OPTIONS = do_CONNECT = serve


def certified():
    """As 127.0.0.1 and *.shop.test, by a new authority that it leaves in authority.pem."""
    request = "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -noenc -days 2".split()
    for rest in ("-subj /CN=authority -keyout authority.key -out authority.pem",
                 "-subj /CN=site -keyout site.key -out site.pem -CA authority.pem -CAkey authority.key"
                 " -addext basicConstraints=CA:FALSE -addext subjectAltName=IP:127.0.0.1,DNS:*.shop.test"):
        subprocess.run(request + rest.split(), check=True, capture_output=True)
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain("site.pem", "site.key")
    return context


if __name__ == "__main__":
    ThreadingHTTPServer.request_queue_size = 128
    server = ThreadingHTTPServer(("127.0.0.1", 0), Site)
    if sys.argv[1] == "https":
        server.socket = certified().wrap_socket(server.socket, server_side=True, do_handshake_on_connect=False)
    threading.Thread(target=server.serve_forever, daemon=True).start()
    print(server.server_port, flush=True)
    sys.stdin.read()
