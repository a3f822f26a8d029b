"""Loads pandas once, and forks a Python kernel into each new cell that it is shown. See core/sandbox/ForkServer.cpp.

It runs outside any cell, so it is never sent anything of a task's: only a handle on a cell in which nothing has run.
Its arguments are descriptors: of cell_confine.py, of kernel.py and of the seccomp filter.
"""
import gc
import importlib
import io
import json
import os
import random
import resource
import signal
import site
import socket
import sys
import time
import types
import warnings

# The user, mount, PID, network, IPC, UTS and cgroup namespaces.
ALL_NAMESPACES = 0x10000000 | 0x00020000 | 0x20000000 | 0x40000000 | 0x08000000 | 0x04000000 | 0x02000000
WARM_ADDRESS = "\0warm-kernel"
WORKING_FOLDER = "/scratch/work"


def content_of(descriptor: str) -> bytes:
    with open(int(descriptor), "rb") as file:
        return file.read()


def module_from(descriptor: str, name: str) -> types.ModuleType:
    module = types.ModuleType(name)
    module.__file__ = f"/cell/{name}.py"
    exec(compile(content_of(descriptor), module.__file__, "exec"), vars(module))
    return module


def use_the_packages_that_cells_see() -> None:
    del sys.path[0]
    for folder in site.getsitepackages():
        if not folder.startswith("/usr/local/") and os.path.isdir(folder):
            site.addsitedir(folder)
    site.setquit()
    site.sethelper()


def exercise_pandas() -> None:
    """Here, it loads what pandas loads late. In a child, it maps the pages that a first call would wait for."""
    try:
        pandas = importlib.import_module("pandas")
    except ImportError:
        return
    table = pandas.read_csv(io.StringIO("a,b\nx,1\ny,2.5\n"))
    repr(table.describe()) + repr(table.groupby("a").sum()) + repr(pandas.DataFrame({"a": [1]})["a"].sum())


def close_all_but(*kept: int) -> None:
    first = 0
    for descriptor in [*sorted(kept), os.sysconf("SC_OPEN_MAX")]:
        if first < descriptor:
            os.closerange(first, descriptor)
        first = descriptor + 1


def forget_the_server(environment: dict[str, str]) -> None:
    os.environ.clear()
    os.environ.update(environment)
    time.tzset()
    sys.path[:0] = ["", "/cell"]
    importlib.invalidate_caches()
    if platform := sys.modules.get("platform"):
        vars(platform)["_uname_cache"] = None
    random.seed()
    if numpy_random := sys.modules.get("numpy.random"):
        numpy_random.seed()


def enter(cell: int, limits: dict[str, int], confinement: types.ModuleType, seccomp_filter: bytes) -> None:
    """Returns only in a grandchild, which is confined in the cell. The first fork takes effect in the PID namespace,
    and the second leaves an orphan, for the cell's first process to adopt."""
    confinement.must("setns", cell, ALL_NAMESPACES)
    os.close(cell)
    if child := os.fork():
        os.waitpid(child, 0)
        os._exit(0)
    if os.fork():
        os._exit(0)
    os.setpgid(0, 0)
    os.chdir(WORKING_FOLDER)
    resource.setrlimit(resource.RLIMIT_NICE, (0, 0))  # A process may lower its priority, and never raise it.
    confinement.confine(seccomp_filter, **limits)


def meet_supervisor(outcome: int) -> None:
    """Leaves just the descriptors that a cold kernel has. Closing `outcome` lets the task's code come."""
    with socket.socket(socket.AF_UNIX) as supervisor:
        supervisor.connect(WARM_ADDRESS)
        environment, given, _, _ = socket.recv_fds(supervisor, 1 << 16, 3)
    forget_the_server(json.loads(environment))
    high = [os.dup2(each, 100 + number) for number, each in enumerate([os.open(os.devnull, os.O_RDONLY), *given])]
    os.write(outcome, b"joined")
    close_all_but(*high)
    for number, each in enumerate(high):
        os.dup2(each, number)
    close_all_but(0, 1, 2, 3)


def main() -> None:
    use_the_packages_that_cells_see()
    confinement, kernel = module_from(sys.argv[1], "cell_confine"), module_from(sys.argv[2], "kernel")
    seccomp_filter = content_of(sys.argv[3])
    with warnings.catch_warnings():
        exercise_pandas()
    gc.freeze()  # Or the collector would write to every page, and each child would copy it.
    signal.signal(signal.SIGCHLD, signal.SIG_IGN)
    executor = socket.socket(fileno=0)
    while (request := socket.recv_fds(executor, 1024, 3))[0]:
        cell, outcome, *cgroups = request[1]
        if os.fork() == 0:
            try:
                executor.detach()
                for entrance in cgroups:
                    os.write(entrance, b"0")
                close_all_but(cell, outcome)
                signal.signal(signal.SIGCHLD, signal.SIG_DFL)
                enter(cell, json.loads(request[0]), confinement, seccomp_filter)
                exercise_pandas()
                meet_supervisor(outcome)
            except BaseException as error:
                os.write(outcome, repr(error).encode())
                os._exit(1)
            try:
                kernel.main()
            finally:
                os._exit(1)
        for each in request[1]:
            os.close(each)


if __name__ == "__main__":
    main()
