"""For check-install.sh: opens a session over MCP, and fails unless its cell was warm."""
import json
import subprocess
import sys
from typing import Any

server = subprocess.Popen(["countersign", "mcp"], stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True)


def ask(method: str, **params: object) -> Any:
    assert server.stdin and server.stdout
    print(json.dumps({"jsonrpc": "2.0", "id": 1, "method": method, "params": params}), file=server.stdin, flush=True)
    for line in server.stdout:
        if "id" in (answer := json.loads(line)):
            return answer.get("result") or sys.exit(line)
    sys.exit("The server hung up.")


def call(tool: str, **arguments: object) -> Any:
    result = ask("tools/call", name=tool, arguments=arguments)
    return sys.exit(str(result)) if result.get("isError") else result


ask("initialize", protocolVersion="2025-06-18", capabilities={}, clientInfo={"name": "check", "version": "1"})
task = call("start_task")["structuredContent"]["task"]
ran = call("run_code", task=task, code="import sys; print('warm:', 'pandas' in sys.modules)")
if "warm: True" not in str(ran):
    sys.exit(f"The session's cell was cold: {ran}")
