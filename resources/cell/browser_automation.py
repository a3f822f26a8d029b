"""An agent's own DevTools connection to the browser, as Playwright makes one.

It may say anything to Chromium. What keeps its pages behind the gateway is that the cell has no other way out.
"""
import json
import threading

from browser_pipe import BrowserError, Chromium
from cell_stream import Json

MAX_WAITING_BYTES = 128 << 20
PIECE_BYTES = 4 << 20
PATIENCE_SECONDS = 10

# Left to Chromium's own default context, these would meet the proxy that refuses everything.
IN_A_CONTEXT = {"Target.createTarget", "Storage.getCookies", "Storage.setCookies", "Storage.clearCookies",
                "Browser.grantPermissions", "Browser.resetPermissions", "Browser.setPermission",
                "Browser.setDownloadBehavior", "Browser.cancelDownload"}


class Automation:
    """It is a session of the pipe's, which the client takes for the top level. Messages end with a NUL."""

    def __init__(self, chromium: Chromium, context: str, proxy: Json) -> None:
        self._chromium, self._context, self._proxy = chromium, context, proxy
        self._changed = threading.Condition()
        self._waiting = bytearray()
        self._ended = ""
        self._top = chromium.send("Target.attachToBrowserTarget")["sessionId"]
        chromium.routes[self._top] = self._hear

    def _hear(self, message: Json) -> None:
        if message.get("method") == "Target.attachedToTarget":
            self._chromium.routes[message["params"]["sessionId"]] = self._hear
        elif message.get("method") == "Target.detachedFromTarget":
            self._chromium.routes.pop(message["params"]["sessionId"], None)
        if message["sessionId"] == self._top:
            del message["sessionId"]
        with self._changed:
            if len(self._waiting) > MAX_WAITING_BYTES:
                self._ended = "The client fell too far behind the browser."
            elif not self._ended:
                self._waiting += json.dumps(message).encode() + b"\0"
            self._changed.notify_all()

    def send(self, text: bytes) -> None:
        message = json.loads(text)
        session, params = message.setdefault("sessionId", self._top), message.setdefault("params", {})
        if self._chromium.routes.get(session) != self._hear:
            self._hear({"id": message["id"], "sessionId": session,
                        "error": {"code": -32001, "message": "Session with given id not found."}})
            return
        if message["method"] in IN_A_CONTEXT and session == self._top:
            params.setdefault("browserContextId", self._context)
        elif message["method"] == "Target.createBrowserContext":
            params.update(self._proxy)
        self._chromium.write(message)

    def receive(self) -> bytes:
        with self._changed:
            self._changed.wait_for(lambda: self._waiting or self._ended, PATIENCE_SECONDS)
            if self._ended or self._chromium.has_ended:
                raise BrowserError(self._ended or "Chromium has ended.")
            piece = bytes(self._waiting[:PIECE_BYTES])
            del self._waiting[:PIECE_BYTES]
            return piece

    def close(self) -> None:
        with self._changed:
            self._ended = "The stream was closed."
            self._changed.notify_all()
        self._chromium.post("Target.detachFromTarget", sessionId=self._top)
        for session, route in list(self._chromium.routes.items()):
            if route == self._hear:
                self._chromium.routes.pop(session, None)
