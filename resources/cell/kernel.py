"""A session's Python. Each job runs in one module, as a notebook's cells do. See Kernel in cell_session.py."""
import ast
import base64
import builtins
import inspect
import io
import json
import linecache
import os
import signal
import sys
import traceback
import types
from collections.abc import Iterator
from typing import Any

CONTROL = 3
MAX_VALUE_CHARS = 100_000

_is_running_code = False
_loop: Any = None


def interrupt(*_: object) -> None:
    if _is_running_code:
        raise KeyboardInterrupt


def say(**fields: object) -> None:
    with open(CONTROL, "wb", closefd=False) as control:
        control.write(json.dumps(fields).encode() + b"\n")


def jobs() -> Iterator[tuple[int, str]]:
    heard = b""
    while piece := os.read(CONTROL, 1 << 16):
        heard += piece
        while heard.count(b"\0") >= 2:
            job, code, heard = heard.split(b"\0", 2)
            yield int(job), code.decode(errors="replace")


def event_loop() -> Any:
    """One for all jobs, so that a task outlasts the job that began it. asyncio.run leaves the thread with none."""
    global _loop
    import asyncio
    if _loop is None or _loop.is_closed():
        _loop = asyncio.new_event_loop()
    asyncio.set_event_loop(_loop)
    return _loop


def evaluate(tree: ast.Module | ast.Expression, name: str, variables: dict[str, Any]) -> object:
    code = compile(tree, name, "exec" if isinstance(tree, ast.Module) else "eval", ast.PyCF_ALLOW_TOP_LEVEL_AWAIT)
    value = eval(code, variables)
    if code.co_flags & inspect.CO_COROUTINE:
        value = event_loop().run_until_complete(value)
    return value


def python_for(line: str) -> str | None:
    """The few of a notebook's own commands that models write by habit."""
    command = line.strip()
    indent = line[:len(line) - len(line.lstrip())]
    if command.startswith("%matplotlib"):
        return indent + "pass\n"
    if command.startswith("!"):
        return f"{indent}__import__('subprocess').run(['bash', '-c', {command[1:]!r}]).check_returncode()\n"
    return None


def parse(source: str, name: str) -> Any:
    lines = io.StringIO(source + "\n", newline=None).readlines()
    linecache.cache[name] = (len(source), None, lines.copy(), name)
    while True:
        try:
            return compile("".join(lines), name, "exec", ast.PyCF_ONLY_AST | ast.PyCF_ALLOW_TOP_LEVEL_AWAIT)
        except SyntaxError as error:
            index = min(error.lineno or 1, len(lines)) - 1
            if python := python_for(lines[index]):
                lines[index] = python
                continue
            if lines[index].lstrip().startswith("%"):
                error.msg = "this is not IPython, and has only !command and %matplotlib of its extras"
            raise


def display(*values: object, **_: object) -> None:
    for value in values:
        print(repr(value))


def execute(source: str, name: str, variables: dict[str, Any]) -> object:
    """Returns the value of the last statement, if that is an expression with no semicolon after it."""
    tree = parse(source.removeprefix("\ufeff"), name)
    last = tree.body[-1] if tree.body else None
    if not isinstance(last, ast.Expr) or source.rstrip().endswith(";"):
        return evaluate(tree, name, variables)
    tree.body.pop()
    evaluate(tree, name, variables)
    return evaluate(ast.Expression(last.value), name, variables)


def report(error: BaseException) -> int:
    """Prints it as Python would, and returns the exit code."""
    if isinstance(error, SystemExit):
        if error.code is None or isinstance(error.code, int):
            return error.code or 0
        print(error.code, file=sys.__stderr__)
        return 1
    told = traceback.TracebackException.from_exception(error)
    told.stack[:] = [frame for frame in told.stack if frame.filename != __file__]
    print(*told.format(), sep="", end="", file=sys.__stderr__)
    return 130 if isinstance(error, KeyboardInterrupt) else 1


def run(source: str, name: str, variables: dict[str, Any]) -> tuple[int, str, list[bytes]]:
    global _is_running_code
    code, value, shown, figures = 0, None, "", []
    try:
        _is_running_code = True
        if any(word in source for word in ("spawn", "forkserver")):
            import kernel_spawn
            kernel_spawn.send_definitions_along()
        if (value := execute(source, name, variables)) is not None:
            variables["_"] = value
            shown = repr(value)
        _is_running_code = False
    except BaseException as error:
        _is_running_code = False
        code = report(error)
    try:
        if "matplotlib.figure" in sys.modules:
            import kernel_figures
            figures = kernel_figures.take_all(value)
        sys.stdout.flush()
        sys.stderr.flush()
    except Exception as error:
        code = report(error)
    return code, shown[:MAX_VALUE_CHARS] + "…" * (len(shown) > MAX_VALUE_CHARS), figures


def main() -> None:
    os.set_inheritable(CONTROL, False)
    signal.signal(signal.SIGINT, interrupt)
    sys.argv[:], sys.path[0] = [""], ""
    module = sys.modules["__main__"] = types.ModuleType("__main__")
    vars(builtins).update(display=display, exit=sys.exit, quit=sys.exit)  # The usual two close standard input.
    pid = os.getpid()
    for number, (job, source) in enumerate(jobs(), 1):
        code, value, figures = run(source, f"<call {number}>", vars(module))
        if os.getpid() != pid:  # The code forked, and this is its child.
            os._exit(code)
        for figure in figures:
            say(figure=base64.b64encode(figure).decode())
        say(job=job, code=code, value=value)


if __name__ == "__main__":
    main()
