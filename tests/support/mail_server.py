"""aiosmtpd on loopback for MailServer.h. It prints its port, and serves until its standard input closes."""
import asyncio
import base64
import json
import logging
import runpy
import sys
import warnings
from pathlib import Path

from aiosmtpd.smtp import SMTP, AuthResult

LOGIN = (b"reports@acme.example", b"mail/secret+key")
ANSWERS = {"well": "250 2.0.0 Queued as 4F2A91", "refuse": "554 5.7.1 It looks like spam",
           "busy": "451 4.3.0 Try later", "malformed": "\x01\x02 Who knows"}


class Mailbox:
    async def handle_RCPT(self, server, session, envelope, address, options):
        if address.startswith("nobody@"):
            return "550 5.1.1 No such person"
        envelope.rcpt_tos.append(address)
        return "250 OK"

    async def handle_DATA(self, server, session, envelope):
        manner = Path("manner").read_text() if Path("manner").exists() else "well"
        if manner not in ("refuse", "busy"):
            with open("received", "a") as log:
                log.write(json.dumps({"from": envelope.mail_from, "to": envelope.rcpt_tos,
                                      "bytes": base64.b64encode(envelope.original_content).decode(),
                                      "tls": server.transport.get_extra_info("ssl_object") is not None,
                                      "login": bool(session.authenticated)}) + "\n")
        if manner == "hangup":
            server.transport.close()
        while manner not in ANSWERS:  # Until the connection is lost, which cancels this.
            if manner == "slow":
                await server.push("250-Still working")
            elif manner == "endless":
                await server.push("\r\n".join(["250-And so on"] * 1000))
            elif manner == "oversized":
                server.transport.write(b"250 " + b"a" * (1 << 20))
            await asyncio.sleep(0 if manner == "endless" else 0.05)
        return ANSWERS[manner]


def check_login(server, session, envelope, mechanism, given):
    return AuthResult(success=(given.login, given.password) == LOGIN, handled=False)


async def main(security):
    logging.disable()
    warnings.simplefilter("ignore")  # It cannot tell that a connection has had TLS from its start.
    options, context = {}, None
    if security != "plain":
        context = runpy.run_path(str(Path(__file__).with_name("website.py")))["certified"]()
        options = {"authenticator": check_login, "auth_required": True, "auth_require_tls": security == "starttls"}
    if security == "starttls":
        options |= {"tls_context": context, "require_starttls": True}
    loop = asyncio.get_running_loop()
    server = await loop.create_server(lambda: SMTP(Mailbox(), hostname="mail.test", **options), "127.0.0.1", 0,
                                      ssl=context if security == "smtps" else None)
    print(server.sockets[0].getsockname()[1], flush=True)
    await loop.run_in_executor(None, sys.stdin.read)


if __name__ == "__main__":
    asyncio.run(main(sys.argv[1]))
